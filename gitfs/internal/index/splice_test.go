package index

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
)

// indexFeatures are scripts that each give the index of a repository another version or extension.
var indexFeatures = []string{
	"git update-index --index-version 4",
	"git config index.threads 4",
	"git config index.skipHash true",
	"git config core.untrackedCache true",
	"git config status.showUntrackedFiles all",
	"echo >intent; git add -N intent",
	`blob=$(git rev-parse :resolved); none=$(echo $blob | tr 1-9a-f 0)
		printf '0 %s\tresolved\n100644 %s 1\tresolved\n100644 %s 2\tresolved\n' $none $blob $blob | git update-index --index-info
		git add resolved`,
}

// settle dates everything back, so that nothing is racy, and has git fill its caches.
const settle = `find . -name .git -prune -o -exec touch -t 202001010000 {} +
	git update-index -q --refresh --force-write-index || true
	git status >/dev/null; git status >/dev/null`

// randomPath shares a start with many others. A long one takes two bytes to drop in version 4.
func randomPath(random *rand.Rand) string {
	var path string
	for range random.IntN(4) {
		path += fmt.Sprint("folder", random.IntN(5), "/")
	}
	return path + strings.Repeat("long", random.IntN(2)*random.IntN(50)) + fmt.Sprint("file", random.IntN(20))
}

// randomRepository has tracked and untracked files, which it returns, and some of the features.
func randomRepository(t testing.TB, random *rand.Rand) (r *gittest.Repo, objects git.ObjectFormat, paths []string) {
	someFiles := func(count int) gittest.Files {
		files := gittest.Files{}
		for range count {
			files[randomPath(random)] = "text\n"
		}
		paths = append(paths, slices.Sorted(maps.Keys(files))...)
		return files
	}
	tracked := someFiles(1 + random.IntN(200))
	tracked["resolved"], tracked["folder1/.gitignore"] = "text\n", "file1\n"
	objects, name := git.SHA1, "sha1"
	if random.IntN(4) == 0 {
		objects, name = git.SHA256, "sha256"
	}
	r = gittest.New(t, tracked, "--object-format="+name)
	r.Write(someFiles(random.IntN(30)))
	for _, feature := range indexFeatures {
		if random.IntN(3) > 0 {
			r.Shell(feature)
		}
	}
	r.Shell(settle)
	return r, objects, paths
}

// randomUpdates come in runs, so that some take out a whole folder or block, or start at one of the ends.
func randomUpdates(random *rand.Rand, paths []string, id string) (updates []git.Update) {
	paths = slices.Compact(slices.Sorted(slices.Values(append(paths, "!first", "~last"))))
	for at := random.IntN(2) * random.IntN(40); at < len(paths); at += 1 + random.IntN(60) {
		entries := []*git.Entry{nil, {Mode: filemode.Regular, ID: id}, {Mode: filemode.Executable, ID: id}}
		entry := entries[random.IntN(len(entries))]
		for end := min(len(paths), at+1+random.IntN(2)*random.IntN(60)); at < end; at++ {
			updates = append(updates, git.Update{Path: paths[at], Entry: entry})
		}
	}
	return updates
}

// scanIndex also returns the file's bytes.
func scanIndex(r *gittest.Repo, objects git.ObjectFormat) (*table, []byte) {
	file, err := osfile.OpenSnapshot(r.Path(".git/index"))
	gittest.Must(r, err)
	r.Cleanup(file.Close)
	scanned, ok := scan(file.Data(), file.Info(), objects)
	gittest.Equal(r, "whether it can be spliced", ok && scanned.spliceable, true)
	return scanned, file.Data()
}

// askAbout has git say all that depends on the index, with and without threads. It writes none.
const askAbout = `export GIT_OPTIONAL_LOCKS=0
	git ls-files --stage -v; git -c index.threads=1 ls-files --stage -v; git ls-files --resolve-undo
	GIT_TRACE2_PERF=$PWD/../trace git status --porcelain
	git status --porcelain --untracked-files=all --ignored
	git fsck --no-dangling 2>&1; cp .git/index ../copy; GIT_INDEX_FILE=$PWD/../copy git write-tree`

var foldersReadInTrace = regexp.MustCompile(`opendir:(\d+)`)

// describeIndex also returns how many folders git status has had to read, which is 0 without the untracked cache.
func describeIndex(r *gittest.Repo, objects git.ObjectFormat) (description string, foldersRead int) {
	scanned, _ := scanIndex(r, objects)
	description = fmt.Sprintln("lacks a checksum:", scanned.lacksChecksum, "version 4:", scanned.format == formatSharedNames)
	for _, found := range scanned.extensions {
		description += found.signature + "\n"
	}
	description += r.Shell("rm -f ../trace; " + askAbout)
	if match := foldersReadInTrace.FindStringSubmatch(r.Read("../trace")); match != nil {
		foldersRead, _ = strconv.Atoi(match[1])
	}
	return description, foldersRead
}

// checkSameBytesAsGit covers what git would pass over in silence, such as a wrong hash in EOIE.
// In version 4 it checks nothing, since git writes a changed entry's name more briefly.
func checkSameBytesAsGit(r *gittest.Repo, opts Options, change git.Update) {
	old, _ := scanIndex(r, opts.Location.Format)
	spliced, err := splice(old, r.Dir, []git.Update{change})
	gittest.Must(r, err)
	gittest.Must(r, opts.Git.SetEntries(r.Context(), old.objects, []git.Update{change}))
	_, want := scanIndex(r, old.objects)
	isSame := bytes.Equal(bytes.Join(spliced, nil), want[:len(want)-old.idSize()])
	gittest.Equal(r, "whether the bytes are git's", isSame || old.format == formatSharedNames, true)
}

func TestPropertyASpliceIsAsRightAndAsQuickToReadAsGitsIndex(t *testing.T) {
	for seed := range gittest.Rounds("ROUNDS", 40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			r, objects, paths := randomRepository(t, random)
			opts := optionsOf(r)
			opts.Location.Format = objects
			opts.Config = git.Config{"index.skiphash": strings.TrimSpace(r.Git("config", "--default=false", "index.skipHash"))}

			id := strings.TrimSpace(r.Git("rev-parse", ":resolved"))
			checkSameBytesAsGit(r, opts, git.Update{Path: "resolved", Entry: &git.Entry{Mode: filemode.Executable, ID: id}})

			// The second round starts from a spliced index.
			r.Shell("cp -p .git/index ../theirs; cp -p .git/index ../ours")
			for range 2 {
				updates := randomUpdates(random, paths, id)
				r.Shell("mv ../theirs .git/index")
				gittest.Must(t, opts.Git.SetEntries(t.Context(), objects, updates))
				want, foldersReadAfterGit := describeIndex(r, objects)
				r.Shell("mv .git/index ../theirs; mv ../ours .git/index")

				updateWith(r, opts, nil, updates)
				got, foldersRead := describeIndex(r, objects)
				r.Shell("mv .git/index ../ours")
				gittest.Equal(t, "what git says", got, want)
				gittest.Equal(t, "whether git status reads no more folders", foldersRead <= foldersReadAfterGit, true)
			}
		})
	}
}

// A file that arrives in the second in which git has listed its folder may leave the folder's time as it was.
func TestARacyListingIsNotTrustedUnderANewerIndex(t *testing.T) {
	r := gittest.New(t, gittest.Files{"folder/tracked": "", "other": ""})
	r.Shell("git config core.untrackedCache true; git config core.checkStat minimal; git config core.trustctime false\n" + settle)
	r.Shell("echo >folder/new; touch -t 202001010000 folder .git/index")
	update(r, nil, []git.Update{{Path: "other", Entry: &git.Entry{Mode: filemode.Regular, ID: strings.TrimSpace(r.Git("rev-parse", ":other"))}}})
	gittest.Equal(t, "the status", r.Git("status", "--porcelain"), "?? folder/new\n")
}

func TestARacyEntryIsSmudgedInEveryVersion(t *testing.T) {
	for _, version := range []string{"2", "4"} {
		r := gittest.New(t, gittest.Files{"file1": "one", "file2": "two", "file3": "three"})
		r.Shell("git update-index --index-version " + version + "; git config core.trustctime false\n" + settle)
		r.Shell("printf TWO >file2; touch -t 202001010000 file2 .git/index")
		update(r, nil, []git.Update{{Path: "file1"}})
		gittest.Equal(t, "the status", r.Git("status", "--porcelain"), "D  file1\n M file2\n?? file1\n")
	}
}

// FuzzSplice checks that whatever the scanner accepts splices into an index with the same other entries.
func FuzzSplice(f *testing.F) {
	r := gittest.New(f, gittest.Files{"a/b": "1", "a/bc": "2", "a.b": "3", "c": "4", "resolved": "5"})
	r.Write(gittest.Files{"a/untracked": ""})
	for _, feature := range slices.Concat([]string{"true"}, indexFeatures, []string{"git update-index --index-version 3"}) {
		r.Shell(feature + "\n" + settle)
		f.Add([]byte(r.Read(".git/index")), "a/b", "a/c", false)
	}
	other := gittest.New(f, gittest.Files{"a/b": "1", "c": "2"}, "--object-format=sha256")
	f.Add([]byte(other.Read(".git/index")), "c", "a", true)
	info, err := os.Stat(r.Path(".git/index"))
	gittest.Must(f, err)
	worktree := filepath.Join(f.TempDir(), "absent")

	f.Fuzz(func(t *testing.T, data []byte, removed, added string, isSHA256 bool) {
		objects := git.SHA1
		if isSHA256 {
			objects = git.SHA256
		}
		old, ok := scan(data, info, objects)
		canBeAdded := added != removed && !strings.Contains(added, "\x00") && len(added) < nameLengthMask
		if !ok || !canBeAdded {
			return
		}
		_, err := old.entries(t.Context(), []string{removed, added})
		gittest.Must(t, err)
		if !old.spliceable {
			return
		}
		entry := &git.Entry{Mode: filemode.Regular, ID: strings.Repeat("ab", objects.IDSize())}
		content, err := splice(old, worktree, []git.Update{{Path: removed}, {Path: added, Entry: entry}})
		gittest.Must(t, err)
		spliced, ok := scan(append(bytes.Join(content, nil), make([]byte, objects.IDSize())...), info, objects)
		gittest.Equal(t, "whether the result is an index", ok, true)
		hasBlocks := spliced.extension(blocksSignature) != nil
		gittest.Equal(t, "whether its blocks fit its entries", spliced.blockStarts() != nil, hasBlocks)

		// A fuzzed index need not be sorted, and then a search may miss the entries that are to go.
		want, got := entriesBesides(old, removed, added), entriesBesides(spliced, removed, added)
		gittest.Equal(t, "the other entries", got, want)
		gittest.Equal(t, "whether it has the added entry", hasEntry(spliced, added, entry), true)
	})
}

func entriesBesides(scanned *table, leftOut ...string) string {
	var all strings.Builder
	for i := range scanned.count() {
		if !slices.Contains(leftOut, scanned.path(i)) {
			fmt.Fprintf(&all, "%q %x\n", scanned.path(i), scanned.head(i).data)
		}
	}
	return all.String()
}

func hasEntry(scanned *table, path string, entry *git.Entry) bool {
	for i := range scanned.count() {
		if scanned.path(i) == path && scanned.decode(i).Same(entry) {
			return true
		}
	}
	return false
}
