package gitfs

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/odb"
)

// head is where HEAD points.
type head struct {
	ref    string // empty if detached
	commit string // empty if unborn
}

// readHead runs after the lock is taken, so it cannot share the first query to
// git. Plain ref files are read directly, which saves a process.
func (s *session) readHead() (head, error) {
	if h, ok := s.readHeadFiles(); ok {
		return h, nil
	}
	ref, err := s.git.Run(s.ctx, "symbolic-ref", "-q", "HEAD")
	if err != nil && git.ExitCode(err) != 1 {
		return head{}, err
	}
	commit, err := s.resolve("HEAD")
	return head{strings.TrimSpace(ref), commit}, err
}

// committed is HEAD, its tree, and that tree's entries for some paths.
type committed struct {
	head head
	tree *odb.Tree
	base git.Entries
}

func (s *session) readCommitted(paths []string) (c committed, err error) {
	if c.head, err = s.readHead(); err != nil {
		return c, err
	}
	if c.tree, err = odb.OpenTree(s.ctx, s.objects, c.head.commit); err != nil {
		return c, err
	}
	c.base, err = c.tree.Entries(s.ctx, paths)
	return c, err
}

// resolve returns "" for a ref that does not exist.
func (s *session) resolve(ref string) (string, error) {
	id, err := s.git.Run(s.ctx, "rev-parse", "-q", "--verify", ref)
	if git.ExitCode(err) == 1 {
		return "", nil
	}
	return strings.TrimSpace(id), err
}

func (s *session) hasRefFiles() bool {
	storage := s.Config.String("extensions.refStorage")
	return storage == "" || storage == "files"
}

// A longer packed-refs is left to git, which searches it without reading it all.
const maxPackedRefs = 1 << 20

func (s *session) readPackedRefs() ([]byte, error) {
	name := filepath.Join(s.location.CommonDir, "packed-refs")
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxPackedRefs {
		return nil, errors.New("packed-refs is too long to read")
	}
	return os.ReadFile(name)
}

func (s *session) readHeadFiles() (h head, ok bool) {
	name := filepath.Join(s.location.GitDir, "HEAD")
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || !s.hasRefFiles() {
		return h, false
	}
	content, err := os.ReadFile(name)
	if ref, symbolic := strings.CutPrefix(strings.TrimSpace(string(content)), "ref: "); symbolic {
		h.ref = ref
		content, err = os.ReadFile(filepath.Join(s.location.CommonDir, ref))
	}
	if os.IsNotExist(err) {
		content, err = s.readPackedRefs()
		before, _, found := bytes.Cut(content, []byte(" "+h.ref+"\n"))
		if content = before[bytes.LastIndexByte(before, '\n')+1:]; !found {
			return h, false
		}
	}
	h.commit = strings.TrimSpace(string(content))
	return h, err == nil && git.IsObjectID(h.commit)
}

// checkNoMerge refuses to commit while git's next commit has a meaning of its own.
func (s *session) checkNoMerge() error {
	for _, state := range []struct{ ref, name string }{
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		_, err := os.Lstat(filepath.Join(s.location.GitDir, state.ref))
		found := err == nil
		if !found && !s.hasRefFiles() {
			id, err := s.resolve(state.ref)
			if err != nil {
				return err
			}
			found = id != ""
		}
		if found {
			return failure.New(failure.InProgress, "", "a "+state.name+" is in progress", "finish or abort it first, or apply the patch without committing")
		}
	}
	return nil
}
