package patch

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
	"git-codex-patch/patch/internal/pathlimit"
	"git-codex-patch/patch/internal/pathtext"
	"git-codex-patch/patch/overlay"
)

// lookup resolves a path as hunk wrote it.
func (p *planner) lookup(hunk *Hunk, written string, final overlay.FinalLink) (*overlay.Node, *Error) {
	if failure := cmp.Or(pathlimit.Check(hunk.Dir), pathlimit.Check(written)); failure != nil {
		return nil, errorOf(failure)
	}
	name, ownPart := p.fromRoot(hunk.Dir, written)
	if strings.Contains(name, "\x00") {
		return nil, newError(CodeBadPath, "the path holds a NUL byte")
	}
	node, failure := p.tree.Resolve(name, final)
	if failure != nil {
		return nil, errorOf(failure)
	}
	if node.Real().Kind() != overlay.Absent {
		return node, nil
	}
	if visible := lex.TrimInvisible(written); p.rules.refusesDecoration && visible != written && visible != "" {
		return p.lookup(hunk, visible, final)
	}
	if slip := cmp.Or(likelySlip(ownPart), p.likelyDecoration(hunk, written)); slip != "" {
		return nil, newError(CodeBadPath, "no file has this name as written, and "+slip).
			hint("write the path bare, with '/' between folders")
	}
	return node, nil
}

// likelyDecoration is [decorationOf] for a name that hunk is to make. It is content with one whose telling folder exists.
func (p *planner) likelyDecoration(hunk *Hunk, written string) string {
	isNewName := hunk.Op == Add || lex.TrimInvisible(hunk.MoveTo) == written
	why, evidence := decorationOf(written)
	if why == "" || !isNewName || !p.rules.refusesDecoration {
		return ""
	}
	name, _ := p.fromRoot(hunk.Dir, evidence)
	if node, failure := p.tree.Resolve(name, overlay.FollowLink); failure == nil && node.Kind() != overlay.Absent {
		return ""
	}
	return why
}

// fromRoot returns the path to resolve for one that is written in dir, and the part of it that the patch chose.
func (p *planner) fromRoot(dir, written string) (name, ownPart string) {
	name = filepath.ToSlash(pathtext.Join(dir, written))
	if p.opts.StripPrefix != "" {
		if rest, inside := pathtext.Below(p.opts.StripPrefix, name); inside {
			return rest, rest
		}
	}
	return pathtext.Join(p.opts.Dir, name), filepath.ToSlash(written)
}

// Each suggestion reads a whole folder, so only the first missing files get one.
const maxSuggestions = 20

// missingFile reports that node does not exist, and looks for the file that was meant.
func (p *planner) missingFile(hunk *Hunk, node *overlay.Node) *Error {
	err := newError(CodeMissingFile, "no such file")
	if node.IsTouched() {
		return err.hint("an earlier hunk deleted or moved it")
	}
	p.missingFiles++
	if p.missingFiles > maxSuggestions {
		return err
	}
	if explain := p.opts.Host.ExplainMissing; explain != nil {
		if cause, hint := explain(node.Path()); cause != "" {
			err.because(cause, hint)
			return err
		}
	}
	hint := p.suggestNearby(hunk.Path, node)
	if findElsewhere := p.opts.Host.FindElsewhere; hint == "" && findElsewhere != nil {
		hint = findElsewhere(hunk.Path, node.Path())
	}
	if hint != "" {
		err.because(CauseSimilarFile, hint)
	}
	return err
}

// suggestNearby tries the slips that models make: a path from the top, a
// leading "a/" or the project's own name, and a misspelt file name.
func (p *planner) suggestNearby(written string, missing *overlay.Node) (hint string) {
	if !pathtext.IsAbsolute(written) && p.isRegularFile(written) {
		return "the top of the worktree has that path; paths start from the current folder"
	}
	_, withoutFirst, _ := strings.Cut(written, "/")
	if withoutFirst != "" && p.isRegularFile(pathtext.Join(p.opts.Dir, withoutFirst)) {
		return "did you mean " + withoutFirst + "?"
	}
	if similar := p.similarSibling(missing); similar != "" {
		return "did you mean " + path.Join(path.Dir(written), similar) + "?"
	}
	return ""
}

func (p *planner) isRegularFile(name string) bool {
	node, failure := p.tree.Resolve(name, overlay.FollowLink)
	return failure == nil && node.Kind() == overlay.Regular
}

// similarSibling returns the name in missing's folder that is most like its own, if any is close.
func (p *planner) similarSibling(missing *overlay.Node) (similar string) {
	if missing.Parent().Was() != overlay.Folder {
		return ""
	}
	names, _ := p.tree.List(missing.Parent()) // a folder that cannot be listed suggests nothing
	wanted := match.NewBigrams(strings.ToLower(path.Base(missing.Path())))
	best := match.NearMiss
	for _, name := range names {
		if score := wanted.Similarity(strings.ToLower(name)); score > best {
			best = score
			similar = name
		}
	}
	return similar
}
