package setup

import (
	"strings"

	"git-codex-patch/gitfs/internal/git"
)

type scopes git.Config

// parse adds the settings in a file of git-config(1)'s syntax. It declines what is
// wrong, rare or read differently by different gits. go-git's decoder cannot tell a
// bare key, which is true, from an empty value, which is false.
func (s scopes) parse(text string) bool {
	if strings.ContainsAny(text, "\r\x00") {
		return false
	}
	section := ""
	for {
		if text = strings.TrimLeft(text, " \t\n"); text == "" {
			return true
		}
		line, rest, _ := strings.Cut(text, "\n")
		ok := true
		switch text[0] {
		case '#', ';':
		case '[':
			section, ok = parseHeader(strings.TrimRight(line, " \t"))
		default:
			name, _, hasValue := strings.Cut(line, "=")
			value := git.ImplicitValue
			if hasValue {
				value, rest, ok = parseValue(text[len(name)+1:])
			}
			key, valid := git.CanonicalKey(section + "." + strings.TrimRight(name, " \t"))
			s[key], ok = value, ok && valid && !strings.Contains(name, ".")
		}
		if text = rest; !ok {
			return false
		}
	}
}

// parseHeader reads a line that holds only [section] or [section "subsection"].
func parseHeader(line string) (section string, ok bool) {
	inside, closed := strings.CutSuffix(line[1:], "]")
	section, quoted, nested := strings.Cut(inside, ` "`)
	if ok = closed && git.IsName(section); !nested {
		return section, ok
	}
	subsection, closed := strings.CutSuffix(quoted, `"`)
	return section + "." + subsection, ok && closed && !strings.ContainsAny(subsection, `"\`)
}

// parseValue reads from just after an equals sign to the end of the value's last line.
func parseValue(text string) (value, rest string, ok bool) {
	var out []byte
	quoted, spaces := false, 0
	for ; text != "" && text[0] != '\n'; text = text[1:] {
		c := text[0]
		switch {
		case quoted:
		case c == '#' || c == ';':
			_, rest, _ = strings.Cut(text, "\n")
			return string(out), rest, true
		case c == '\t' && len(out) > 0: // git 2.45 stopped turning it into a space
			return "", "", false
		case c == ' ' || c == '\t':
			spaces += min(1, len(out))
			continue
		}
		out, spaces = append(out, strings.Repeat(" ", spaces)...), 0
		switch c {
		case '"':
			quoted = !quoted
		case '\\':
			if text = text[1:]; text == "" {
				return "", "", false
			} else if escape := strings.IndexByte(`"\ntb`, text[0]); escape >= 0 {
				out = append(out, "\"\\\n\t\b"[escape])
			} else if text[0] != '\n' {
				return "", "", false
			}
		default:
			out = append(out, c)
		}
	}
	return string(out), text, !quoted
}
