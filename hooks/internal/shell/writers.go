package shell

import (
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs"
)

// runFileTool knows the programs that write the files which they are given.
func (s *scope) runFileTool(name string, args arguments) {
	switch name {
	case "sed", "gsed":
		if sedEditsInPlace(args) {
			s.editInPlace(sedFiles(args), args)
		}
	case "perl", "ruby":
		if editsInPlace(args) {
			s.editInPlace(filesAfterScript(args), args)
		}
	case "awk", "gawk":
		if args.has("inplace") {
			s.writes(args.operands("-i", "-v", "-F").rest()...)
		}
	case "tee", "sponge", "dos2unix", "unix2dos":
		s.writes(args.operands()...)
	case "touch", "truncate":
		s.writes(args.operands("-r", "-d", "-t", "-s")...)
	case "sort", "curl":
		s.writes(args.valuesOf("-o", "--output")...)
	case "wget":
		s.writes(args.valuesOf("-O", "--output-document")...)
	case "dd":
		s.writes(args.valuesOf("of")...)
	case "mkdir":
		for _, folder := range s.locateAll(args.operands("-m")) {
			s.script.folders[folder] = true
		}
	case "rm", "unlink":
		s.removes(args.operands()...)
	case "mv":
		s.script.Moves = append(s.script.Moves, s.transfers(args)...)
	case "cp", "install":
		s.script.Copies = append(s.script.Copies, s.transfers(args)...)
	case "ln":
		for _, link := range s.transfers(args) {
			s.writes(link.To)
		}
	case "git":
		words := args.afterFlags(gitOptionsWithValue...)
		s.in(args[:len(args)-len(words)].valuesOf("-C")...).runGit(words.first(), words.rest())
	}
}

// editInPlace also notes the backups that a flag such as -i.bak asks for.
func (s *scope) editInPlace(files, args arguments) {
	s.writes(files...)
	for _, argument := range args {
		_, suffix, hasSuffix := strings.Cut(argument, "i.")
		if !isFlag(argument) || !hasSuffix {
			continue
		}
		for _, file := range s.locateAll(files) {
			s.script.Copies = append(s.script.Copies, gitfs.Transfer{From: file, To: file + "." + suffix})
		}
	}
}

// editsInPlace reads the flags of perl and ruby, where the i in -Mstrict or -Ilib is none.
func editsInPlace(args arguments) bool {
	for _, argument := range args {
		if isFlag(argument) && strings.HasPrefix(strings.TrimLeft(argument[1:], "01234567alnpw"), "i") {
			return true
		}
	}
	return false
}

// filesAfterScript returns the operands of perl or ruby but for the script, which is the first of them or follows each -e.
func filesAfterScript(args arguments) arguments {
	var scriptFlags []string
	for _, argument := range args {
		if isFlag(argument) && strings.HasSuffix(strings.ToLower(argument), "e") {
			scriptFlags = append(scriptFlags, argument)
		}
	}
	if len(scriptFlags) == 0 {
		return args.operands().rest()
	}
	return args.operands(scriptFlags...)
}

// runGit leaves out the commands that move HEAD or take no paths, such as stash.
func (s *scope) runGit(command string, args arguments) {
	switch command {
	case "mv", "rm":
		if !args.has("--cached") {
			s.runFileTool(command, args)
		}
	case "restore":
		if !args.has("--staged", "-S") || args.has("--worktree", "-W") {
			s.writes(args.operands("-s", "--source")...)
		}
	case "checkout":
		s.writes(args.operands("-b", "-B")...)
	}
}

// transfers reads the operands of mv, cp and the like.
func (s *scope) transfers(args arguments) (transfers []gitfs.Transfer) {
	sources := args.operands("-t", "--target-directory", "-S", "-m", "-o", "-g")
	targets := args.valuesOf("-t", "--target-directory")
	intoFolder := len(targets) > 0
	if !intoFolder && len(sources) > 1 {
		targets = sources[len(sources)-1:]
		sources = sources[:len(sources)-1]
		intoFolder = !args.has("-T") && (len(sources) > 1 || s.isFolder(targets[0]))
	}
	target := s.locate(arguments(targets).first())
	if target == "" {
		return nil
	}
	for _, source := range sources {
		transfer := gitfs.Transfer{From: s.locate(source), To: target}
		if intoFolder {
			transfer.To = filepath.Join(target, filepath.Base(source)) // "a/." puts what is in a into the target itself
		}
		if transfer.From != "" {
			transfers = append(transfers, transfer)
		}
	}
	return transfers
}

// isFolder also counts one that the script has made by then.
func (s *scope) isFolder(name string) bool {
	path := s.locate(name)
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || s.script.folders[path]
}
