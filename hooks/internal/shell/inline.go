package shell

import (
	"cmp"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// runInlineScript knows the programs that take a script or a patch in the command itself. input is their standard input.
func (s *scope) runInlineScript(name string, args arguments, input string) {
	switch strings.TrimRight(name, "0123456789.") {
	case "bash", "dash", "sh", "zsh":
		if args.hasLetter('c') {
			s.subshell().read(args.operands("-o").first())
		} else if len(args.operands("-o")) == 0 {
			s.subshell().read(input)
		}
	case "bun", "deno", "node", "perl", "php", "python", "ruby", "tsx":
		s.runProgram(args, input)
	case "apply_patch", "applypatch":
		s.script.Patches = true
		s.applyPatch(cmp.Or(args.first(), input))
	case "patch":
		s.applyUnifiedDiff(input)
	case "git":
		if args.afterFlags(gitOptionsWithValue...).first() == "apply" {
			s.applyUnifiedDiff(input)
		}
	}
}

// runProgram takes each string of an inline program, and each argument that is passed to it, for a path that it may write.
func (s *scope) runProgram(args arguments, input string) {
	const mostStrings, longestPath = 500, 300
	programFlags := []string{"-c", "-e", "-E", "-p", "-r", "--eval", "eval"}
	program := strings.Join(args.valuesOf(programFlags...), "\n")
	operands := args.operands(programFlags...)
	// With a file to run, the input is only that program's data.
	if program == "" && (len(operands) == 0 || operands[0] == "-") {
		program = input
	}
	if !mayWrite(program) {
		return
	}

	// Cutting at every quote also yields the code between the strings, which names no file.
	pieces := strings.FieldsFunc(program, func(char rune) bool { return strings.ContainsRune("\"'`", char) })
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return len(piece) > longestPath || strings.ContainsAny(piece, "\n=;\\") })
	s.writes(pieces[:min(len(pieces), mostStrings)]...)
	s.writes(operands...)
}

// mayWrite tells a program that may change a file from one that only reads and prints, and so merely names its files.
func mayWrite(program string) bool {
	program = strings.NewReplacer("stdout.write", "", "stderr.write", "", "json.dumps", "").Replace(strings.ToLower(program))
	signs := []string{
		"write", "dump", "save", "appendfile", "put_contents", "to_csv", "to_json", "inplace", "touch", "truncate",
		"unlink", "remove", "rmsync", "rename", "os.replace", "shutil.", "copyfile", "fileutils.",
		`'w'`, `"w"`, `'a'`, `"a"`, `'>`, `">`,
	}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(program, sign) })
}

func (s *scope) applyPatch(text string) {
	parsed, err := patch.Parse([]byte(text))
	if err != nil {
		return
	}
	for _, hunk := range parsed.Hunks {
		move := gitfs.Transfer{From: s.locate(hunk.Path), To: s.locate(hunk.MoveTo)}
		if move.From != "" && move.To != "" {
			s.script.Moves = append(s.script.Moves, move)
		}
		s.writes(hunk.Path)
	}
}

// applyUnifiedDiff takes each name with and without its first folder, which is git's a/ or b/ if the diff has those.
func (s *scope) applyUnifiedDiff(text string) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ ") {
			continue
		}
		name, _, _ := strings.Cut(strings.TrimSpace(line[len("+++ "):]), "\t")
		s.writes(name, strings.TrimPrefix(strings.TrimPrefix(name, "a/"), "b/"))
	}
}
