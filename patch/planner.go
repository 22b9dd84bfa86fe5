package patch

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-git/go-billy/v5/osfs"

	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// planner plays the hunks of a patch onto a tree.
type planner struct {
	opts  *Options
	hunks []Hunk
	tree  *tree

	ahead       []earlyEdit // by hunk
	recoverable map[string]bool
	// blocked holds the paths that a failed hunk would have made or removed. What
	// a later hunk finds there says nothing about that hunk.
	blocked map[*node]bool
	missing int      // files that hunks have failed to find
	paths   []string // that the hunk being planned touches
}

// earlyEdit is an update that was computed ahead of its turn, on the original file.
type earlyEdit struct {
	node *node
	edited
}

// resume shows the paths of a stopped run as they were before it.
func (p *planner) resume() *Error {
	if len(p.opts.Resume) > 0 {
		p.tree.spelling = spelledAsIn(pathsOf(p.opts.Resume), p.opts.Spelling)
	}
	for _, earlier := range p.opts.Resume {
		n, err := p.tree.exactly(earlier.Path)
		if err != nil {
			return err
		}
		n.resumed, n.before, n.disk = true, earlier.Before, earlier.After
		p.tree.resumed = append(p.tree.resumed, n)
	}
	for _, n := range p.tree.resumed {
		n.was = kindOf(n.before)
	}
	return nil
}

func (p *planner) edits(hunk *Hunk) bool {
	return slices.ContainsFunc(hunk.Chunks, func(c Chunk) bool { return p.opts.Compat || !isPadding(&c) })
}

// readAhead does in parallel, or in one batch, the work on files that no earlier
// hunk names. Failures are left for each hunk's own turn.
func (p *planner) readAhead() *Error {
	p.ahead = make([]earlyEdit, len(p.hunks))
	seen := map[*node]bool{}
	targets := map[string]*File{}
	for i := range p.hunks {
		hunk := &p.hunks[i]
		if n, err := p.lookup(hunk, hunk.Path, hunk.Op == Update); err == nil && !seen[n] {
			if seen[n] = true; hunk.Op == Update && n.was == regular && p.edits(hunk) {
				p.ahead[i].node = n
			}
		}
		name := hunk.MoveTo
		if hunk.Op == Add {
			name = hunk.Path
		}
		if name == "" || p.opts.Force || p.opts.Compat || p.opts.Recoverable == nil {
			continue
		}
		if n, err := p.lookup(hunk, name, false); err == nil && n.real().was == regular {
			if file, err := p.tree.original(n.real()); err == nil {
				targets[n.real().path] = file
			}
		}
	}
	_ = parallel.Limited(len(p.hunks), p.opts.Workers, func(i int) error {
		if early := &p.ahead[i]; early.node != nil {
			if file, err := p.tree.original(early.node); err == nil {
				early.edited = edit(file, p.hunks[i].Chunks, p.opts)
			} else {
				early.node = nil
			}
		}
		return nil
	})
	if len(targets) > 0 {
		var err error
		if p.recoverable, err = p.opts.Recoverable(targets); err != nil {
			return &Error{Code: CodeIO, Message: err.Error(), Err: err}
		}
	}
	return nil
}

// planHunk changes the tree only if it returns no errors.
func (p *planner) planHunk(i int) (notes []string, errs Errors) {
	hunk := &p.hunks[i]
	// An edit goes to a link's target; everything else acts on the link itself.
	source, err := p.lookup(hunk, hunk.Path, hunk.Op == Update && hunk.MoveTo == "")
	if err != nil {
		return nil, Errors{err}
	}
	source = source.real()
	target := source
	if hunk.MoveTo != "" {
		if target, err = p.lookup(hunk, hunk.MoveTo, false); err != nil {
			err.Path = hunk.MoveTo
			return nil, Errors{err}
		}
		if target.real() != source {
			target = target.real()
		}
	}
	if target == source && source.kind() == link && hunk.Op == Update {
		if source, err = p.lookup(hunk, hunk.Path, true); err != nil {
			return nil, Errors{err}
		}
		target = source
	}
	p.paths = slices.Compact([]string{source.path, target.path})

	switch {
	case p.blocked[source] || p.blocked[target]:
		return nil, nil
	case hunk.Op == Add:
		err = p.add(hunk, source, i+1)
	case hunk.Op == Delete:
		err = p.delete(hunk, source, i+1)
	default:
		notes, errs = p.update(i, source, target)
	}
	if err != nil {
		errs = Errors{err}
	}
	if len(errs) > 0 && (target != source || hunk.Op == Add) {
		p.blocked[source], p.blocked[target] = true, true
	}
	return notes, errs
}

// existing returns the file or link that a hunk is to change.
func (p *planner) existing(hunk *Hunk, n *node) (*File, *Error) {
	switch n.kind() {
	case absent:
		return nil, p.missingFile(hunk, n)
	case folder:
		return nil, newError(CodeNotAFile, "it is a folder").hint("name each file in it")
	case special:
		return nil, notRegular()
	case link:
		if _, bound := p.tree.fs.(*osfs.BoundOS); bound {
			return nil, newError(CodeNotAFile, "it is a symbolic link, and billy's BoundOS would remove or rename its target instead").
				hint("use the filesystem of package gitfs")
		}
	}
	file, err := p.tree.current(n)
	if err != nil {
		return nil, ioError("read", err)
	}
	return file, nil
}

func notRegular() *Error { return newError(CodeNotAFile, "it is a FIFO, socket or device") }

func (p *planner) add(hunk *Hunk, n *node, number int) *Error {
	if !utf8.Valid(hunk.Content) {
		return patchNotUTF8()
	}
	old, err := p.displace(n)
	if err != nil {
		return err
	}
	file := NewFile(0o666, hunk.Content)
	file.Umask = true
	if old == nil {
		old = n.deleted
	}
	if kindOf(old) == regular {
		file.Mode, file.Umask, file.Access = old.Mode, old.Umask, old.Access
	}
	p.tree.set(n, file, nil, number)
	return nil
}

func (p *planner) delete(hunk *Hunk, n *node, number int) *Error {
	file, err := p.existing(hunk, n)
	if err == nil {
		n.deleted = file
		p.tree.set(n, nil, nil, number)
	}
	return err
}

func (p *planner) update(i int, source, target *node) ([]string, Errors) {
	hunk := &p.hunks[i]
	file, err := p.existing(hunk, source)
	if err != nil {
		return nil, Errors{err}
	}
	origin := source.startedAt()
	if p.opts.Veto != nil && origin != nil {
		if err := p.opts.Veto(Step{File: file, From: origin.path, To: target.path, Edits: p.edits(hunk)}); err != nil {
			return nil, Errors{err}
		}
	}
	result := edited{file: file}
	switch {
	case !p.edits(hunk):
	case file.IsLink():
		return nil, Errors{newError(CodeNotAFile, "it is a symbolic link, which cannot be moved and edited at once").
			hint("edit its target in one hunk and move the link in another")}
	case p.ahead[i].node == source && source.hunk == 0:
		result = p.ahead[i].edited
	default:
		result = edit(file, hunk.Chunks, p.opts)
	}
	p.ahead[i] = earlyEdit{}
	if len(result.errs) > 0 {
		return nil, result.errs
	}
	if target == source && isRespelling(hunk.Path, hunk.MoveTo) {
		result.notes = append(result.notes, "not moved, since this disk takes "+hunk.MoveTo+" for the same path")
	}
	if target != source {
		if file.IsLink() && strings.EqualFold(path.Base(target.path), ".gitmodules") {
			return nil, Errors{newError(CodeProtected, "git does not allow .gitmodules to be a symbolic link")}
		}
		if _, err := p.displace(target, source); err != nil {
			err.Path = hunk.MoveTo
			return nil, Errors{err}
		}
		p.tree.set(source, nil, nil, i+1)
	}
	p.tree.set(target, result.file, origin, i+1)
	return result.notes, nil
}

// isRespelling reports whether two paths differ, but only in case or Unicode form.
func isRespelling(from, to string) bool {
	return from != to && folders.Fold(from) == folders.Fold(to)
}

// displace checks that a file can be put at n once leaving is gone, and returns the file that it overwrites.
func (p *planner) displace(n *node, leaving ...*node) (*File, *Error) {
	if n.kind() != regular {
		return nil, p.tree.checkRoom(n, leaving...)
	}
	old, err := p.tree.current(n)
	if !p.opts.Force && !p.opts.Compat && (n.hunk > 0 || !p.recoverable[n.path]) {
		refusal := newError(CodeExists, "the file exists, and its content is not safe in git")
		if n.hunk > 0 {
			refusal.Message = "the file exists, and an earlier hunk wrote it"
		}
		return nil, refusal.hint("change it with an Update hunk, delete it in an earlier hunk, or use --force to overwrite it")
	}
	if err != nil {
		old = fsfile.Unreadable(p.tree.fs, n.path, n.info, err)
		n.before = old
	}
	n.replaced = true
	return old, nil
}
