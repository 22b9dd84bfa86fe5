package patch

import (
	"regexp"
	"strings"
	"sync"

	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/internal/fault"
)

// shellState follows the cd commands around heredocs. Nothing is executed.
type shellState struct {
	dir        string   // of the heredoc being read
	pending    []string // cd commands on lines of their own since the last heredoc
	terminator string
	leftDir    bool // an earlier heredoc had a cd
}

var (
	heredocStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(.*?)<<-?\s*\\?['"]?([\w.-]+)['"]?`)
	})
	cdCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?:^|[\\s;&(\"'])(?:cd|pushd)\\s+(?:--\\s+)?" +
			"(?:(?:'([^']*)'|\"([^\"$`\\\\]*)\"|((?:[^\\s'\"$`\\\\;&|<>()*?~]|\\\\.)+))\\s*(?:&&|;|$))?")
	})
)

// read takes a line from outside any envelope, and the reader that has just returned it.
func (s *shellState) read(line string, lines lineReader) *Error {
	number := lines.number
	next, _ := lines.nextFilled()
	switch {
	case line == s.terminator:
		s.terminator, s.dir = "", ""
	case isFence(line):
		s.pending = nil
	case strings.Contains(line, "<<") && strings.Contains(next, beginMarker):
		if parts := heredocStart().FindStringSubmatch(line); parts != nil {
			s.terminator = parts[2]
			return s.enter(append(s.pending, parts[1]), number)
		}
	case strings.HasPrefix(line, "cd "), strings.HasPrefix(line, "pushd "):
		s.pending = append(s.pending, strings.TrimSuffix(line, `\`))
	}
	return nil
}

// enter sets the folder from the commands that lead up to a heredoc.
func (s *shellState) enter(commands []string, number int) *Error {
	s.dir, s.pending = "", nil
	for _, command := range commands {
		for _, parts := range cdCommand().FindAllStringSubmatch(command, -1) {
			dir := parts[1] + parts[2] + strings.NewReplacer(`\\`, `\`, `\`, "").Replace(parts[3])
			if dir == "" || dir == "-" {
				return newError(CodeSyntax, "cannot tell which folder "+fault.Excerpt(command)+" changes to").at(number).
					hint("name the folder literally, as in: cd DIR && apply_patch <<'EOF'")
			}
			s.dir = folders.Join(s.dir, dir)
		}
	}
	if s.dir == "" && s.leftDir {
		return newError(CodeAmbiguous, "cannot tell whether the cd before an earlier patch still holds for this one").at(number).
			hint("give each heredoc its own cd, such as 'cd . &&'")
	}
	s.leftDir = s.dir != ""
	return nil
}
