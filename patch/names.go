package patch

import (
	"strings"
	"unicode"

	"git-codex-patch/patch/internal/lex"
)

// likelySlip says why a name is more likely a mistake than a file to create, if it is.
func likelySlip(name string) string {
	switch {
	case strings.Contains(name, `\`):
		return "it has backslashes"
	case isQuoted(name):
		return "it is in quotes"
	case strings.HasPrefix(name, "~/"):
		return "~ is not expanded"
	case strings.HasSuffix(name, "/"):
		return "it ends in a slash"
	}
	return ""
}

func isQuoted(name string) bool {
	return len(name) > 1 && strings.ContainsAny(name[:1], "\"'`") && name[0] == name[len(name)-1]
}

// decorationOf says why a name looks like a path with something around it, if it does.
// evidence is the start of the name that would show otherwise, if it existed.
func decorationOf(name string) (why, evidence string) {
	folder, _, hasFolder := strings.Cut(name, "/")
	isEnclosed := func(open, closing string) bool {
		return strings.HasPrefix(name, open) && strings.HasSuffix(name, closing)
	}
	switch {
	case isEnclosed("*", "*"), isEnclosed("<", ">"), isEnclosed("\u201c", "\u201d"), startsLikeListOrHeading(name):
		return "it has Markdown or quotes around it", name
	case isEnclosed("[", ")") && strings.Contains(name, "]("), isURL(name):
		return "it is a link", name
	case endsInRemark(name):
		return "it ends in a remark", name
	case hasFolder && isVariable(folder):
		return "variables are not expanded", folder
	case hasFolder && folder == "b":
		return "b/ looks like the prefix in git's diffs; for a new folder b, write ./" + name, folder
	}
	return "", ""
}

func startsLikeListOrHeading(name string) bool {
	first, _, hasMore := strings.Cut(name, " ")
	return hasMore && first != "" && strings.Trim(first, "#*-•>") == ""
}

func isURL(name string) bool {
	scheme, _, found := strings.Cut(name, "://")
	return found && scheme != "" && !strings.ContainsFunc(scheme, func(char rune) bool { return !unicode.IsLetter(char) })
}

// endsInRemark recognises "x (new file)" and "x # new", but not "copy (2)" or "report (final).txt".
func endsInRemark(name string) bool {
	_, remark, found := strings.CutLast(name, " (")
	words, isClosed := strings.CutSuffix(remark, ")")
	if found && isClosed && strings.ContainsFunc(words, unicode.IsLetter) && !strings.Contains(words, "/") {
		return true
	}
	return strings.Contains(name, " # ") || strings.Contains(name, " // ") || strings.Contains(name, " <- ")
}

// isVariable leaves a name such as $user alone, which web frameworks give to the folders of routes.
func isVariable(name string) bool {
	if strings.HasPrefix(name, "${") || strings.HasPrefix(name, "$(") || strings.HasPrefix(name, "$env:") {
		return true
	}
	isMarked := strings.HasPrefix(name, "$") || len(name) > 2 && strings.HasPrefix(name, "%") && strings.HasSuffix(name, "%")
	return isMarked && lex.HasWord(name) && name == strings.ToUpper(name)
}
