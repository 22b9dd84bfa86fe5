package shell

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch/shelltext"
)

// Script is what a script plainly does.
type Script struct {
	// Command has the files that it writes. Its Text is not set.
	gitfs.Command
	// Patches is set if it hands a patch to apply_patch.
	Patches bool

	folders map[string]bool // that it makes
	steps   int             // how many statements have been read
}

// Loops can multiply the statements of a script. What comes after so many is not read.
const mostSteps = 10_000

// Read follows script from the folder dir, which is absolute. It lists folders to expand wildcards.
func Read(script, dir string) *Script {
	s := &scope{script: &Script{folders: map[string]bool{}}, dir: dir, variables: map[string]string{}}
	s.read(script)
	return s.script
}

// scope is a shell at one point of a script. A subshell has a copy.
type scope struct {
	script    *Script
	dir       string            // empty once only the shell could tell
	variables map[string]string // those whose values are known
}

func (s *scope) subshell() *scope {
	return &scope{script: s.script, dir: s.dir, variables: maps.Clone(s.variables)}
}

// read learns nothing from a script that it cannot parse.
func (s *scope) read(script string) {
	if parsed, err := shelltext.Parse(script); err == nil {
		s.statements(parsed.Stmts)
	}
}

func (s *scope) statements(list []*syntax.Stmt) {
	for _, statement := range list {
		s.statement(statement, "")
	}
}

// statement takes every branch, since any may run. input is the text that is piped in, where that is known.
// It returns the text that the statement passes on, where that is known.
func (s *scope) statement(statement *syntax.Stmt, input string) (output string) {
	s.script.steps++
	if s.script.steps > mostSteps {
		return ""
	}
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			input = textOf(redirect.Hdoc)
		} else if opensForWriting(redirect) {
			s.writes(s.expand(redirect.Word)...)
		}
	}

	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return s.call(command, input)
	case *syntax.BinaryCmd:
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			return s.subshell().statement(command.Y, s.subshell().statement(command.X, input))
		}
		s.statements([]*syntax.Stmt{command.X, command.Y})
	case *syntax.Block:
		s.statements(command.Stmts)
	case *syntax.Subshell:
		s.subshell().statements(command.Stmts)
	case *syntax.IfClause:
		for branch := command; branch != nil; branch = branch.Else {
			s.statements(branch.Cond)
			s.statements(branch.Then)
		}
	case *syntax.ForClause:
		s.loop(command)
	case *syntax.WhileClause:
		s.statements(command.Cond)
		s.statements(command.Do)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			s.statement(command.Stmt, input)
		}
	case *syntax.DeclClause:
		s.assign(command.Args)
	}
	return ""
}

// textOf returns a heredoc without its substitutions.
func textOf(heredoc *syntax.Word) string {
	var text strings.Builder
	for _, part := range heredoc.Parts {
		if plain, ok := part.(*syntax.Lit); ok {
			text.WriteString(plain.Value)
		} else {
			text.WriteString(unknown)
		}
	}
	return text.String()
}

func (s *scope) loop(clause *syntax.ForClause) {
	list, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		s.statements(clause.Do)
		return
	}
	for _, item := range s.expand(list.Items...) {
		s.set(list.Name.Value, item)
		s.statements(clause.Do)
	}
}

func (s *scope) call(call *syntax.CallExpr, input string) (output string) {
	if len(call.Args) == 0 {
		s.assign(call.Assigns)
		return ""
	}
	words := s.expand(call.Args...)
	args := words.rest()
	switch words.first() {
	case "cd", "pushd":
		s.dir = s.locate(args.operands().first())
	case "popd":
		s.dir = ""
	case "read", "unset":
		for _, name := range args {
			s.set(name, unknown)
		}
	case "cat":
		return input
	default:
		s.run(words, input)
	}
	return ""
}

func (s *scope) assign(assignments []*syntax.Assign) {
	for _, assignment := range assignments {
		if assignment.Name == nil || assignment.Naked {
			continue
		}
		value, err := expand.Literal(s.config(), assignment.Value)
		if err != nil || assignment.Append || assignment.Array != nil {
			value = unknown
		}
		s.set(assignment.Name.Value, value)
	}
}

func (s *scope) set(name, value string) {
	if value == unknown {
		delete(s.variables, name)
	} else {
		s.variables[name] = value
	}
}

func (s *scope) config() *expand.Config {
	config := shelltext.Config(func(name string) string {
		switch name {
		case "PWD":
			return s.dir
		case "HOME":
			return os.Getenv(name)
		default:
			return s.variables[name]
		}
	})
	if s.dir != "" {
		config.ReadDir2 = os.ReadDir
	}
	return config
}

// expand returns the arguments that words give, with unknown for each word that cannot be worked out.
func (s *scope) expand(words ...*syntax.Word) (fields arguments) {
	for _, word := range words {
		expanded, err := expand.Fields(s.config(), word)
		if err != nil {
			expanded = []string{unknown}
		}
		fields = append(fields, expanded...)
	}
	return fields
}

// locate returns the absolute path that an argument names, or "" if that cannot be told.
func (s *scope) locate(name string) string {
	switch {
	case name == "" || name == "-" || strings.Contains(name, unknown):
		return ""
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	case s.dir == "":
		return ""
	default:
		return filepath.Join(s.dir, name)
	}
}

// locateAll leaves out what cannot be told.
func (s *scope) locateAll(names []string) (paths []string) {
	for _, name := range names {
		if path := s.locate(name); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func (s *scope) writes(names ...string) {
	s.script.Writes = append(s.script.Writes, s.locateAll(names)...)
}

func (s *scope) removes(names ...string) {
	s.script.Removes = append(s.script.Removes, s.locateAll(names)...)
}

// in returns the scope of a command that changes to each of dirs by itself, as git does for -C.
func (s *scope) in(dirs ...string) *scope {
	inner := s.subshell()
	for _, dir := range dirs {
		inner.dir = inner.locate(dir)
	}
	return inner
}
