package gitfs

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
)

// holds reports whether entry is what staging file at path would give.
func (c *conversions) holds(path string, entry *git.Entry, file *patch.File) (bool, error) {
	if entry.Describes(file.Stat) {
		return true, nil
	}
	if id, err := c.location.Format.BlobID(file); err != nil || id == entry.ID {
		return err == nil, err
	}
	how, err := c.of(path, file)
	if err != nil || how == verbatim {
		return false, err
	}
	if data, loaded := file.Loaded(); how == lineEndings && loaded && !file.IsBinary() {
		// Unless it has a lone CR, which may make git take it for binary, the answer needs no process.
		if plain := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")); !bytes.Contains(plain, []byte("\r")) {
			id, err := c.location.Format.BlobID(patch.NewFile(0, plain))
			return id == entry.ID, err
		}
	}
	id, err := c.hashObject(c.git, path, file)
	if err != nil || id == entry.ID {
		return err == nil, err
	}
	return how == rewritten && c.checksOutAs(path, entry, file), nil
}

// checksOutAs recognises a clean file under a filter that never gives the same blob twice, such as one that encrypts with a salt.
func (c *conversions) checksOutAs(path string, entry *git.Entry, file *patch.File) bool {
	if _, loaded := file.Loaded(); !loaded || entry.IntentToAdd {
		return false
	}
	// LFS and git-crypt do give the same one, and LFS might have to fetch a large file to answer.
	blob, err := c.blob(entry)
	if err != nil || placeholderIn(blob) != nil {
		return false
	}
	return file.Equal(c.checkedOut(path, entry))
}

func (c *conversions) hashObject(client git.Client, path string, file *patch.File, flags ...string) (string, error) {
	cmd := client.Command(c.ctx, append([]string{"-c", "core.safecrlf=false", "hash-object", "--stdin", "--path=" + path}, flags...)...)
	cmd.Stdin = file.Reader()
	id, err := git.Output(cmd)
	return strings.TrimSpace(id), err
}

// converted returns file as the index would hold it at path, where it now holds
// staged. Nothing reaches the object database: file may have edits that must stay out.
func (c *conversions) converted(path string, file, staged *patch.File) (*patch.File, error) {
	how, err := c.of(path, file)
	// Git leaves line endings alone in a file that is staged with CRLF.
	if err != nil || how == verbatim || how == lineEndings && staged != nil && mayContain(staged, "\r\n") {
		return file, err
	}
	objects, err := c.scratch()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(objects) }()
	client := c.git.With("GIT_OBJECT_DIRECTORY="+objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+c.location.ObjectDir)
	id, err := c.hashObject(client, path, file, "-w")
	if err != nil {
		return nil, err
	}
	content, err := client.Run(c.ctx, "cat-file", "blob", id)
	return patch.NewFile(file.Mode, []byte(content)), err
}

// checkedOut returns entry as git would write it at path. It returns nil if a
// filter cannot give the real file, for want of a key or of the network.
func (s *session) checkedOut(path string, entry *git.Entry) *patch.File {
	content, err := s.git.Run(s.ctx, "cat-file", "--filters", "--path="+path, entry.ID)
	mode, _ := entry.Mode.ToOSFileMode()
	file := patch.NewFile(mode, []byte(content))
	if err != nil || placeholderIn(file) != nil {
		return nil
	}
	return file
}

// addByGit has git convert and store worktree files exactly as `git add` would
// over the entries in seeds, but in a small index of its own.
func (s *session) addByGit(paths []string, seeds []git.Update) (git.Entries, error) {
	dir, err := s.scratch()
	if err != nil {
		return nil, err
	}
	client := s.git.OnDraft(filepath.Join(dir, "index"), s.Config.settings)
	for _, feature := range []string{"core.splitIndex", "core.fsmonitor", "core.sparseCheckout", "core.ignoreStat"} {
		client = client.WithConfig(feature, "false")
	}
	if err := client.SetEntries(s.ctx, s.location.Format, seeds); err != nil {
		return nil, err
	}
	if err := client.AddFiles(s.ctx, paths); err != nil {
		return nil, err
	}
	return client.ListIndex(s.ctx)
}
