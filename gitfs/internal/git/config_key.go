package git

import "strings"

const (
	nameStarts     = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	nameCharacters = nameStarts + "0123456789-"
)

// CanonicalKey spells "Section.Subsection.Name" as git config --list does: in
// lower case, except for the subsection. It also reports whether git accepts the key.
func CanonicalKey(key string) (canonical string, valid bool) {
	afterFirstDot := strings.Index(key, ".") + 1
	afterLastDot := strings.LastIndex(key, ".") + 1
	// The section and the subsection each keep the dot that ends them.
	section := key[:afterFirstDot]
	subsection := key[afterFirstDot:afterLastDot]
	name := key[afterLastDot:]

	valid = IsConfigName(strings.TrimSuffix(section, ".")) && IsConfigName(name) && !strings.Contains(subsection, "\n")
	return strings.ToLower(section) + subsection + strings.ToLower(name), valid
}

// IsConfigName accepts the name of a section or of a variable: a letter, then letters, digits and hyphens.
func IsConfigName(name string) bool {
	return name != "" && strings.Contains(nameStarts, name[:1]) && strings.Trim(name, nameCharacters) == ""
}
