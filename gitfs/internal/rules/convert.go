package rules

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs/internal/blobs"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// IsStagedAs reports whether entry is what staging file at path would give. Either may be nil,
// and no file gives no entry. It tries the cheapest proofs first.
func (c *Converter) IsStagedAs(ctx context.Context, path string, file *fsfile.File, entry *git.Entry) (bool, error) {
	if file == nil || entry == nil {
		return file == nil && entry == nil, nil
	}
	if entry.Describes(file.Stat) {
		return true, nil
	}
	same, err := c.rules.hasID(file, entry.ID)
	if same || err != nil {
		return same, err
	}
	conversion, err := c.Conversion(ctx, path, file)
	if err != nil || conversion == Verbatim {
		return false, err
	}
	if conversion == LineEndings {
		if plain, ok := withLineFeeds(file); ok {
			return c.rules.hasID(plain, entry.ID)
		}
	}

	id, err := c.rules.Git.ConvertedID(ctx, path, file)
	if err != nil {
		return false, err
	}
	if id == entry.ID {
		return true, nil
	}
	return conversion == Rewritten && c.rules.checksOutAs(ctx, path, entry, file), nil
}

func (r *Rules) hasID(file *fsfile.File, id string) (bool, error) {
	actual, err := r.Blobs.ID(file)
	return err == nil && actual == id, err
}

// withLineFeeds converts CRLF without starting git, where git would surely do the same.
func withLineFeeds(file *fsfile.File) (converted *fsfile.File, ok bool) {
	data, loaded := file.Loaded()
	if !loaded || file.IsBinary() {
		return nil, false
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	hasLoneCR := bytes.Contains(data, []byte("\r")) // which may make git take the file for binary
	return fsfile.New(file.Mode, data), !hasLoneCR
}

// checksOutAs recognises a clean file under a filter that never gives the same blob twice, such as one that encrypts with a salt.
func (r *Rules) checksOutAs(ctx context.Context, path string, entry *git.Entry, file *fsfile.File) bool {
	if _, loaded := file.Loaded(); !loaded || entry.IntentToAdd {
		return false
	}
	// LFS and git-crypt do give the same one, and LFS might have to fetch a large file to answer.
	blob, err := r.Blobs.Read(ctx, entry)
	if err != nil || placeholderIn(blob) != nil {
		return false
	}
	return file.Equal(r.checkedOut(ctx, path, entry))
}

// ToIndexForm returns file as the index would hold it at path, where it now holds the blob staged, which
// may be nil. Nothing reaches the object database, since file may have edits that must stay out of it.
func (c *Converter) ToIndexForm(ctx context.Context, path string, file, staged *fsfile.File) (*fsfile.File, error) {
	conversion, err := c.Conversion(ctx, path, file)
	if err != nil || conversion == Verbatim {
		return file, err
	}
	// Git leaves line endings alone in a file that is staged with CRLF.
	if conversion == LineEndings && staged != nil && mayContain(staged, "\r\n") {
		return file, nil
	}

	dir, err := c.rules.Scratch.NewFolder()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	blob, err := c.rules.Git.Convert(ctx, c.rules.Location, dir, path, file)
	if err != nil {
		return nil, err
	}
	return fsfile.New(file.Mode, blob), nil
}

// ToWorktreeForm returns entry as the worktree would have it at path, where it now has onDisk, which may be nil. Line
// endings stay as the blob has them, and so does all of it if a filter cannot give the real file.
func (c *Converter) ToWorktreeForm(ctx context.Context, path string, entry *git.Entry, onDisk *fsfile.File) (*fsfile.File, error) {
	blob, err := c.rules.Blobs.Read(ctx, entry)
	if err != nil {
		return nil, err
	}
	conversion, err := c.Conversion(ctx, path, blob)
	if err != nil || conversion != Rewritten {
		return blob, err
	}
	if same, _ := c.IsStagedAs(ctx, path, onDisk, entry); same { // which saves LFS a fetch
		return onDisk, nil
	}
	checkedOut := c.rules.checkedOut(ctx, path, entry)
	// A blob from before the filter was set up is the file itself, of which the filter would make nonsense.
	if checkedOut == nil || onDisk != nil && linediff.SharedLines(blob, onDisk) > linediff.SharedLines(checkedOut, onDisk) {
		return blob, nil
	}
	return checkedOut, nil
}

// AsLastSeen returns the file that was at path when git last found it to be as entry has it. That file has
// since been replaced by now, which may be nil, and from which it takes the permissions that git does not keep.
func (c *Converter) AsLastSeen(ctx context.Context, path string, entry *git.Entry, now *fsfile.File) (*fsfile.File, error) {
	file, err := c.ToWorktreeForm(ctx, path, entry, now)
	if err != nil {
		return nil, err
	}
	file, err = c.withEndingsLastSeen(ctx, path, entry, file, now)
	if err != nil || file.IsLink() {
		return file, err
	}
	if now != nil && !now.IsLink() && now.IsExecutable() == file.IsExecutable() {
		file = file.WithMode(now.Mode)
		file.Access = now.Access
	}
	return file, nil
}

// withEndingsLastSeen is needed because git takes a text file for clean with either kind of line
// ending. It goes by the size that the index remembers, or else by the file that is there now.
func (c *Converter) withEndingsLastSeen(ctx context.Context, path string, entry *git.Entry, blob, now *fsfile.File) (*fsfile.File, error) {
	hasSize := func(file *fsfile.File) bool { return entry.Stat != nil && entry.Stat.Size == uint32(file.Size()) }
	if hasSize(blob) || !linediff.HasRuns(blob) || mayContain(blob, "\r\n") {
		return blob, nil
	}
	conversion, err := c.Conversion(ctx, path, fsfile.NewText(0, "\r\n"))
	if err != nil || conversion != LineEndings {
		return blob, err
	}
	text, _ := blob.Text() // HasRuns has read it
	withCRLF := fsfile.NewText(blob.Mode, strings.ReplaceAll(text, "\n", "\r\n"))
	switch {
	case hasSize(withCRLF):
		return withCRLF, nil
	case !linediff.HasRuns(now):
		return cmp.Or(c.rules.checkedOut(ctx, path, entry), blob), nil
	case mayContain(now, "\r\n"):
		return withCRLF, nil
	}
	return blob, nil
}

// checkedOut returns entry as git would write it at path. It returns nil if a
// filter cannot give the real file, for want of a key or of the network.
func (r *Rules) checkedOut(ctx context.Context, path string, entry *git.Entry) *fsfile.File {
	content, err := r.Git.CheckOut(ctx, path, entry.ID)
	file := fsfile.New(blobs.ModeOf(entry), content)
	if err != nil || placeholderIn(file) != nil {
		return nil
	}
	return file
}

// StoreWorktreeFiles has one git convert and store the files at paths exactly as git add
// would over the entries in staged, but in a small index of its own. It returns that index.
func (r *Rules) StoreWorktreeFiles(ctx context.Context, paths []string, staged []git.Update) (git.Entries, error) {
	dir, err := r.Scratch.NewFolder()
	if err != nil {
		return nil, err
	}
	client := r.Git.OnDraft(filepath.Join(dir, "index"), r.Config)
	for _, feature := range []string{"core.splitIndex", "core.fsmonitor", "core.sparseCheckout", "core.ignoreStat"} {
		client = client.WithConfig(feature, "false")
	}
	if err := client.SetEntries(ctx, r.Location.Format, staged); err != nil {
		return nil, err
	}
	if err := client.AddFiles(ctx, paths); err != nil {
		return nil, err
	}
	return client.ListIndex(ctx)
}
