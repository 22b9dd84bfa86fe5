package patch

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/go-git/go-billy/v5/osfs"

	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/overlay"
)

// This many failing hunks are reported for one file at most, since diagnosing each reads it.
const maxFailuresOfFile = 20

// hunkResult is what planning one hunk has found.
type hunkResult struct {
	paths []string // that it touches or would touch
	notes []Note
	errs  Errors
}

// planHunk plays hunk i onto the tree, and completes its errors with their place in the patch.
func (p *planner) planHunk(i int) hunkResult {
	result := p.play(i)
	for _, message := range p.repairNotes[i] {
		result.notes = append(result.notes, Note{Path: p.hunks[i].Path, Message: message})
	}
	for _, err := range result.errs {
		err.Hunk = i + 1
		err.Path = cmp.Or(err.Path, p.hunks[i].Path)
		err.PatchLine = cmp.Or(err.PatchLine, p.hunks[i].Line)
	}
	return result
}

// play changes the tree only if the result has no errors.
func (p *planner) play(i int) hunkResult {
	hunk := &p.hunks[i]
	source, target, err := p.ends(hunk)
	if err != nil {
		return hunkResult{errs: Errors{err}}
	}
	result := hunkResult{paths: slices.Compact([]string{source.Path(), target.Path()})}
	if p.blocked[source] || p.blocked[target] {
		return result
	}

	if hunk.Op != Update || target != source {
		p.closeSeries(source)
		p.closeSeries(target)
	}
	switch hunk.Op {
	case Add:
		result.errs = listOf(p.add(hunk.Content, source, i+1))
	case Delete:
		result.errs = listOf(p.delete(hunk, source, i+1))
	default:
		result.notes, result.errs = p.update(i, source, target)
	}
	if len(result.errs) == 0 {
		return result
	}
	p.failures[source]++
	makesFile := hunk.Op == Add || target != source
	if makesFile || p.failures[source] == maxFailuresOfFile {
		p.blocked[source] = true
		p.blocked[target] = true
	}
	return result
}

// ends returns the node that hunk starts from and the one where it leaves the file. They differ only for a move.
func (p *planner) ends(hunk *Hunk) (source, target *overlay.Node, err *Error) {
	// An edit goes to a link's target; everything else acts on the link itself.
	editsInPlace := hunk.Op == Update && hunk.MoveTo == ""
	source, err = p.lookup(hunk, hunk.Path, overlay.FinalLink(editsInPlace))
	if err != nil {
		return nil, nil, err
	}
	source = source.Real()

	target = source
	if hunk.MoveTo != "" {
		target, err = p.lookup(hunk, hunk.MoveTo, overlay.KeepLink)
		if err != nil {
			err.Path = hunk.MoveTo
			return nil, nil, err
		}
		// On a disk that ignores case, a move from readme to README keeps the new spelling.
		if target.Real() != source {
			target = target.Real()
		}
	}

	// A link that is "moved" to its own name is just being edited.
	if hunk.Op == Update && target == source && source.Kind() == overlay.Link {
		source, err = p.lookup(hunk, hunk.Path, overlay.FollowLink)
		return source, source, err
	}
	return source, target, nil
}

func (p *planner) add(content []byte, node *overlay.Node, number int) *Error {
	if !utf8.Valid(content) {
		return patchNotUTF8()
	}
	predecessor, err := p.makeRoom(node, nil)
	if err != nil {
		return err
	}
	if predecessor == nil {
		predecessor = node.Deleted()
	}

	file := NewFile(0o666, content)
	file.Umask = true
	// A script that is rewritten whole stays executable, and a private file private.
	if overlay.KindOf(predecessor) == overlay.Regular {
		file.Mode = predecessor.Mode
		file.Umask = predecessor.Umask
		file.Access = predecessor.Access
	}
	p.tree.Put(node, file, nil, number)
	return nil
}

func (p *planner) delete(hunk *Hunk, node *overlay.Node, number int) *Error {
	file, err := p.existing(hunk, node)
	if err != nil {
		return err
	}
	p.tree.Delete(node, file, number)
	return nil
}

func (p *planner) update(i int, source, target *overlay.Node) (notes []Note, errs Errors) {
	hunk := &p.hunks[i]
	file, err := p.existing(hunk, source)
	if err != nil {
		return nil, Errors{err}
	}
	origin := source.Origin()
	if veto := p.opts.Host.Veto; veto != nil && origin != nil {
		if err := veto(file, origin.Path(), target.Path(), p.rules.edits(hunk.Chunks)); err != nil {
			return nil, Errors{err}
		}
	}

	result := p.applyChunks(i, source, file)
	maps.Copy(p.damage, result.damage)
	if len(result.errs) > 0 {
		return nil, result.errs
	}
	if target != source {
		if err := p.leave(source, target, file, i); err != nil {
			return nil, Errors{err}
		}
	} else if folders.IsRespelling(hunk.Path, hunk.MoveTo) {
		result.notes = append(result.notes, "not moved, since this disk takes "+hunk.MoveTo+" for the same path")
	}
	p.tree.Put(target, result.file, origin, i+1)
	for _, message := range result.notes {
		notes = append(notes, Note{Path: hunk.Path, Message: message})
	}
	return notes, nil
}

// applyChunks returns file, which is at node, with the chunks of hunk i applied.
func (p *planner) applyChunks(i int, node *overlay.Node, file *File) edited {
	chunks := p.hunks[i].Chunks
	if !p.rules.edits(chunks) {
		return edited{file: file}
	}
	if file.IsLink() {
		err := newError(CodeNotAFile, "it is a symbolic link, which cannot be moved and edited at once").
			hint("edit its target in one hunk and move the link in another")
		return edited{errs: Errors{err}}
	}
	if result, ok := p.takeEarlyEdit(i, node); ok {
		return result
	}
	if result, ok := p.editInSeries(&p.hunks[i], node, file); ok {
		return result
	}
	p.closeSeries(node)
	file, err := p.tree.Current(node)
	if err != nil {
		return failedEdit(ioError("read", err))
	}
	return edit(file, chunks, p.rules.forHunk(&p.hunks[i]))
}

// leave takes file away from source for hunk i, provided that it can go to target.
func (p *planner) leave(source, target *overlay.Node, file *File, i int) *Error {
	if file.IsLink() {
		if failure := overlay.CheckLinkName(target); failure != nil {
			return errorOf(failure)
		}
	}
	if _, err := p.makeRoom(target, source); err != nil {
		err.Path = p.hunks[i].MoveTo
		return err
	}
	p.tree.Vacate(source, i+1)
	return nil
}

// existing returns the file or link that a hunk is to change.
func (p *planner) existing(hunk *Hunk, node *overlay.Node) (*File, *Error) {
	switch node.Kind() {
	case overlay.Absent:
		return nil, p.missingFile(hunk, node)
	case overlay.Folder:
		return nil, newError(CodeNotAFile, "it is a folder").hint("name each file in it")
	case overlay.Special:
		return nil, errorOf(overlay.NotRegular())
	case overlay.Link:
		if _, bound := p.fs.(*osfs.BoundOS); bound {
			return nil, newError(CodeNotAFile, "it is a symbolic link, and billy's BoundOS would remove or rename its target instead").
				hint("use the filesystem of package gitfs")
		}
	}
	file, err := p.tree.Current(node)
	if err != nil {
		return nil, ioError("read", err)
	}
	return file, nil
}

// makeRoom checks that a file can be put at node, and returns the one that it overwrites, if any.
// leaving, if not nil, is the file that is about to move there.
func (p *planner) makeRoom(node, leaving *overlay.Node) (overwritten *File, err *Error) {
	if node.Kind() != overlay.Regular {
		return nil, errorOf(p.tree.CheckRoom(node, leaving))
	}
	switch {
	case p.rules.overwrites:
		return p.tree.Overwrite(node), nil
	case node.IsTouched():
		return nil, refusedOverwrite(ErrOverwritesHunk)
	case !p.recoverable[node.Path()]:
		return nil, refusedOverwrite(ErrUnrecoverable)
	}
	return p.tree.Overwrite(node), nil
}

func refusedOverwrite(why error) *Error {
	return &Error{
		Code:    CodeExists,
		Message: why.Error(),
		Hint:    "change it with an Update hunk, delete it in an earlier hunk, or set Force to overwrite it",
		Err:     why,
	}
}
