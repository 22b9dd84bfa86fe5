package setup

import "strings"

// Settings holds the last value of each key, spelled as git config --list spells it.
type Settings map[string]string

// implicitValue stands for the value of a key that has no equals sign.
const implicitValue = "true"

// Get returns the last value of key. Only a subsection's case matters.
func (s Settings) Get(key string) (value string, set bool) {
	key, _ = canonicalKey(key)
	value, set = s[key]
	return value, set
}

func canonicalKey(key string) (canonical string, valid bool) {
	first, last := strings.Index(key, ".")+1, strings.LastIndex(key, ".")+1
	section, subsection, name := key[:first], key[first:last], key[last:]
	valid = isName(strings.TrimSuffix(section, ".")) && isName(name) && !strings.Contains(subsection, "\n")
	return strings.ToLower(section) + subsection + strings.ToLower(name), valid
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// isName accepts the name of a section or of a variable.
func isName(name string) bool {
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789-") == ""
}
