package patch

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
)

func hasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\') && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z'
}

// isAbsolute knows both POSIX and Windows paths, since patches travel between machines.
func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\\`) || hasDrive(name)
}

// joinDir does not clean the result: ".." after a link is not the folder before it.
func joinDir(dir, name string) string {
	switch {
	case dir == "" || isAbsolute(name):
		return name
	case name == "":
		return dir
	}
	return dir + "/" + name
}

// cutDir returns the part of name under dir. A Windows dir ignores case and takes either slash.
func cutDir(name, dir string) (string, bool) {
	windows := hasDrive(dir) || strings.Contains(dir, `\`)
	if windows {
		name, dir = strings.ReplaceAll(name, `\`, "/"), strings.ReplaceAll(dir, `\`, "/")
	}
	dir, name = strings.TrimRight(dir, "/")+"/", name+"/"
	if len(name) < len(dir) || name[:len(dir)] != dir && (!windows || !strings.EqualFold(name[:len(dir)], dir)) {
		return "", false
	}
	return strings.Trim(name[len(dir):], "/"), true
}

// lookup resolves a path as a hunk wrote it.
func (p *planner) lookup(hunk *Hunk, written string, follow bool) (*node, *Error) {
	if err := cmp.Or(checkPathSize(hunk.Dir), checkPathSize(written)); err != nil {
		return nil, err
	}
	name := filepath.ToSlash(joinDir(hunk.Dir, written))
	spelling := filepath.ToSlash(written)
	if rest, ok := cutDir(name, p.opts.StripPrefix); ok && p.opts.StripPrefix != "" {
		name, spelling = rest, rest
	} else {
		name = joinDir(p.opts.Dir, name)
	}
	if strings.Contains(name, "\x00") {
		return nil, newError(CodeBadPath, "the path holds a NUL byte")
	}
	n, err := p.tree.resolve(name, follow)
	if err != nil {
		return nil, err
	}
	if n.real().kind() != absent {
		return n, nil
	}
	if fault := misspelling(spelling); fault != "" {
		return nil, newError(CodeBadPath, "no file has this name as written, and "+fault).
			hint("write the path bare, with '/' between folders")
	}
	return n, nil
}

// misspelling says why a name is more likely a slip than a file to create.
func misspelling(name string) string {
	switch {
	case name == "":
		return ""
	case strings.Contains(name, `\`):
		return "it has backslashes"
	case len(name) > 1 && strings.ContainsAny(name[:1], "\"'`") && name[0] == name[len(name)-1]:
		return "it is in quotes"
	case strings.HasPrefix(name, "~/"):
		return "~ is not expanded"
	case strings.HasSuffix(name, "/"):
		return "it ends in a slash"
	}
	return ""
}

// Each suggestion reads a whole folder.
const maxSuggestions = 20

// missingFile reports that n does not exist, and looks for the file that was meant.
func (p *planner) missingFile(hunk *Hunk, n *node) *Error {
	err := newError(CodeMissingFile, "no such file")
	if n.hunk > 0 {
		return err.hint("an earlier hunk deleted or moved it")
	}
	if p.missing++; p.missing > maxSuggestions {
		return err
	}
	exists := func(name string) bool {
		other, err := p.tree.resolve(name, true)
		return err == nil && other.kind() == regular
	}
	_, withoutFirst, _ := strings.Cut(hunk.Path, "/")
	switch {
	case !isAbsolute(hunk.Path) && exists(hunk.Path):
		err.because(CauseSimilarFile, "the top of the worktree has that path; paths start from the current folder")
	case withoutFirst != "" && exists(joinDir(p.opts.Dir, withoutFirst)):
		err.because(CauseSimilarFile, "did you mean "+withoutFirst+"?")
	case n.parent.was == folder:
		names, _ := p.tree.list(n.parent)
		grams, best := newBigrams(strings.ToLower(path.Base(n.path))), nearMiss
		for _, name := range names {
			if score := grams.similarity(strings.ToLower(name)); score > best {
				best = score
				err.because(CauseSimilarFile, "did you mean "+path.Join(path.Dir(hunk.Path), name)+"?")
			}
		}
	}
	return err
}
