package overlay

import (
	"path"
	"slices"
	"strings"

	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/internal/fault"
)

// IsProtected reports whether a tree refuses name, a clean path from the root, for its last part.
func IsProtected(name string, protected []string) bool {
	isName := func(folder string) bool { return folder == name || folders.IsRespelling(folder, name) }
	return isGitName(path.Base(name)) || slices.ContainsFunc(protected, isName)
}

// CheckLinkName refuses a place to which no symbolic link may move.
func CheckLinkName(node *Node) *fault.Fault {
	if strings.EqualFold(node.name(), ".gitmodules") {
		return fault.New(fault.Protected, "git does not allow .gitmodules to be a symbolic link")
	}
	return nil
}

func insideGit() *fault.Fault {
	return fault.New(fault.Protected, "the path is inside a git directory")
}

// isGitName reports whether some filesystem would take name for .git.
func isGitName(name string) bool {
	const shortName = "git~1" // on NTFS
	for part := range strings.SplitSeq(name, `\`) {
		part, _, _ = strings.Cut(part, ":") // NTFS reads what follows as a stream of the same file
		part = strings.Map(dropIgnoredByHFS, part)
		part = strings.TrimRight(part, ". ") // NTFS drops these
		if strings.EqualFold(part, ".git") || strings.EqualFold(part, shortName) {
			return true
		}
	}
	return false
}

// dropIgnoredByHFS is for strings.Map. HFS+ skips these invisible characters when it compares names.
func dropIgnoredByHFS(r rune) rune {
	switch {
	case 0x200C <= r && r <= 0x200F, 0x202A <= r && r <= 0x202E, 0x206A <= r && r <= 0x206F, r == 0xFEFF:
		return -1
	}
	return r
}
