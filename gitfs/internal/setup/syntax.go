package setup

import (
	"strings"

	"git-codex-patch/gitfs/internal/git"
)

// The syntax of git-config(1) is read here rather than by go-git, whose decoder cannot tell
// a bare key, which is true, from an empty value, which is false. The gcfg reader under it
// can, but it is slower, keeps the line break in a continued alias, and accepts what git refuses.

const blanks = " \t"

// addSettings adds the settings in the text of a configuration file. It declines
// what is wrong, rare, or read differently by different gits.
func addSettings(config git.Config, text string) bool {
	if strings.ContainsAny(text, "\r\x00") {
		return false
	}
	file := configFile{rest: text, config: config}
	for {
		file.rest = strings.TrimLeft(file.rest, blanks+"\n")
		if file.rest == "" {
			return true
		}
		if !file.readItem() {
			return false
		}
	}
}

// configFile is a file that is being read. Its methods return false to decline it.
type configFile struct {
	rest    string // what has not been read yet
	section string // the last header, as "section" or "section.subsection"
	config  git.Config
}

// readItem reads a comment, a header or a setting.
func (f *configFile) readItem() bool {
	switch f.rest[0] {
	case '#', ';':
		f.readLine()
		return true
	case '[':
		return f.readHeader()
	default:
		return f.readSetting()
	}
}

func (f *configFile) readLine() string {
	line, rest, _ := strings.Cut(f.rest, "\n")
	f.rest = rest
	return line
}

// readHeader accepts a line that holds only [section] or [section "subsection"].
func (f *configFile) readHeader() bool {
	line := strings.TrimRight(f.readLine(), blanks)
	inside, closed := strings.CutSuffix(line[len("["):], "]")
	section, quoted, hasSubsection := strings.Cut(inside, ` "`)
	if !closed || !git.IsConfigName(section) {
		return false
	}
	if !hasSubsection {
		f.section = section
		return true
	}
	subsection, closed := strings.CutSuffix(quoted, `"`)
	f.section = section + "." + subsection
	return closed && !strings.ContainsAny(subsection, `"\`)
}

// readSetting reads "name = value", or a name alone on its line.
func (f *configFile) readSetting() bool {
	start := f.rest
	name, _, hasValue := strings.Cut(f.readLine(), "=")
	key, valid := git.CanonicalKey(f.section + "." + strings.TrimRight(name, blanks))
	// A dot in the name would pass for the end of a subsection.
	if !valid || strings.Contains(name, ".") {
		return false
	}
	if !hasValue {
		f.config[key] = git.ImplicitValue
		return true
	}
	f.rest = start[len(name)+len("="):] // the value may go on over several lines
	value, ok := f.readValue()
	f.config[key] = value
	return ok
}

// readValue reads from just after an equals sign to the end of the value's last line.
// Outside quotes, blanks count only between other characters, and a comment ends the value.
func (f *configFile) readValue() (string, bool) {
	var value []byte
	inQuotes := false
	spaces := 0 // that are part of the value if anything follows them
	for f.rest != "" && f.rest[0] != '\n' {
		character := f.rest[0]
		f.rest = f.rest[1:]
		if !inQuotes && (character == '#' || character == ';') {
			f.readLine()
			break
		}
		if !inQuotes && (character == ' ' || character == '\t') {
			if len(value) == 0 {
				continue
			}
			if character == '\t' { // git before 2.45 turns it into a space
				return "", false
			}
			spaces++
			continue
		}
		for ; spaces > 0; spaces-- {
			value = append(value, ' ')
		}
		switch character {
		case '"':
			inQuotes = !inQuotes
		case '\\':
			meaning, ok := f.readEscape()
			if !ok {
				return "", false
			}
			value = append(value, meaning...)
		default:
			value = append(value, character)
		}
	}
	return string(value), !inQuotes
}

// readEscape reads the character after a backslash, and returns what the two stand for.
func (f *configFile) readEscape() (meaning string, ok bool) {
	if f.rest == "" {
		return "", false
	}
	escaped := f.rest[:1]
	f.rest = f.rest[1:]
	switch escaped {
	case `"`, `\`:
		return escaped, true
	case "n":
		return "\n", true
	case "t":
		return "\t", true
	case "b":
		return "\b", true
	case "\n": // the value goes on in the next line
		return "", true
	default:
		return "", false
	}
}
