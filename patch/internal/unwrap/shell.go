package unwrap

import (
	"regexp"
	"strings"
	"sync"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/pathtext"
)

// shellState follows the cd commands around heredocs. Nothing is executed.
type shellState struct {
	dir        string   // the folder of the heredoc being read
	terminator string   // the word that ends that heredoc, such as EOF
	pendingCDs []string // cd commands on lines of their own since the last heredoc
	lastHadCD  bool     // the last heredoc to start had a cd before it
}

// heredocStart matches a line such as "cd sub && apply_patch <<'EOF'". Its groups
// are the commands and the terminator. It is compiled on first use, as most runs have no heredoc.
var heredocStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?)<<-?\s*\\?['"]?([\w.-]+)['"]?`)
})

// cdCommand matches a cd or a pushd. Its groups are the folder in single quotes, in double
// quotes and bare. All three are empty if only a shell could tell the folder, as in "cd $DIR".
var cdCommand = sync.OnceValue(func() *regexp.Regexp {
	const (
		command      = `(?:^|[\s;&("'])(?:cd|pushd)\s+(?:--\s+)?`
		singleQuoted = `'([^']*)'`
		doubleQuoted = `"([^"$\x60\\]*)"` // \x60 is the backquote
		bare         = `((?:[^\s'"$\x60\\;&|<>()*?~]|\\.)+)`
		end          = `\s*(?:&&|;|$)`
	)
	return regexp.MustCompile(command + `(?:(?:` + singleQuoted + `|` + doubleQuoted + `|` + bare + `)` + end + `)?`)
})

// read takes a trimmed line from outside any envelope, and the position just after it.
func (s *shellState) read(line string, following lex.Lines) *fault.Fault {
	switch {
	case line == s.terminator:
		s.terminator = ""
		s.dir = ""
	case isFence(line):
		// A cd in another block of code is advice about something else.
		s.pendingCDs = nil
	case strings.Contains(line, "<<") && beginsPatch(following):
		if err := s.startHeredoc(line); err != nil {
			return err.At(following.Number)
		}
	case strings.HasPrefix(line, "cd "), strings.HasPrefix(line, "pushd "):
		s.pendingCDs = append(s.pendingCDs, strings.TrimSuffix(line, `\`))
	}
	return nil
}

func beginsPatch(lines lex.Lines) bool {
	line, _ := lines.NextFilled()
	return strings.Contains(line, lex.BeginMarker)
}

// startHeredoc sets the folder from the commands that lead up to the heredoc, if line starts one.
func (s *shellState) startHeredoc(line string) *fault.Fault {
	groups := heredocStart().FindStringSubmatch(line)
	if groups == nil {
		return nil
	}
	commands, terminator := groups[1], groups[2]
	dir, err := folderAfter(append(s.pendingCDs, commands))
	if err != nil {
		return err
	}
	if dir == "" && s.lastHadCD {
		// In one script the cd would still hold; in two separate tool calls it would not.
		return fault.New(fault.Ambiguous, "cannot tell whether the cd before an earlier patch still holds for this one").
			WithHint("give each heredoc its own cd, such as 'cd . &&'")
	}
	*s = shellState{dir: dir, terminator: terminator, lastHadCD: dir != ""}
	return nil
}

// folderAfter returns the folder that lines of commands change to, or "" if they have no cd.
func folderAfter(commandLines []string) (string, *fault.Fault) {
	dir := ""
	for _, commands := range commandLines {
		for _, groups := range cdCommand().FindAllStringSubmatch(commands, -1) {
			singleQuoted, doubleQuoted, bare := groups[1], groups[2], groups[3]
			target := singleQuoted + doubleQuoted + strings.NewReplacer(`\\`, `\`, `\`, "").Replace(bare)
			if target == "" || target == "-" {
				return "", fault.New(fault.Syntax, "cannot tell which folder "+fault.Excerpt(commands)+" changes to").
					WithHint("name the folder literally, as in: cd DIR && apply_patch <<'EOF'")
			}
			dir = pathtext.Join(dir, target)
		}
	}
	return dir, nil
}
