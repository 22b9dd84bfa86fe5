package model

import (
	"cmp"
	"errors"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

// language is what it takes to edit source text of one kind, line by line.
// In its templates, NAME stands for a new identifier.
type language struct {
	formatter string
	// format fails on text that does not parse.
	format  func(path, text string) (string, error)
	sources []string // the paths of real files

	statement *regexp.Regexp // a line that is a whole statement
	opening   *regexp.Regexp // the first line of a function; the group is its name
	member    *regexp.Regexp // an import or a field on a line of its own

	call, block, function string
	// Statements in which the formatter changes only white space, and those in which it also changes punctuation.
	badlySpaced, badlyPunctuated []string
	// newMember returns a line to put beside a member, which the formatter may sort or realign.
	newMember func(d dice, beside string) string
}

func goLanguage(t *testing.T) language {
	return language{
		formatter: "gofmt",
		format: func(_, text string) (string, error) {
			formatted, err := format.Source([]byte(text))
			return string(formatted), err
		},
		sources:   sourceFiles(t, filepath.Join(goRoot(t), "src"), ".go"),
		statement: regexp.MustCompile(`^\s+(\w+(, \w+)* ?:= ?.*[\w)\]"]|[\w.]+\(.*\)|return( .*[\w)\]"])?)\n`),
		opening:   regexp.MustCompile(`^func (?:\(.*?\) )?(\w+)\(.*\{\n`),
		member:    regexp.MustCompile(`^\t("[\w/]+"|\w+ {2,}[\w.*\[\]]+( +//.*)?)\n`),
		call:      "NAME(ctx, 1)\n",
		block:     "if err := NAME(); err != nil {\n\treturn err\n}\n",
		function:  "func NAME() error {\n\tif NAMEIsOff {\n\t\treturn nil\n\t}\n\n\treturn nil\n}\n\n",
		badlySpaced: []string{
			"NAME( ctx,1 )\n", "NAME:=1+2\n", "if NAME{\nreturn\n}\n", "if NAME { return }\n", "\n\nNAME()   \n",
		},
		badlyPunctuated: []string{"NAME(1); NAME(2)\n", "NAME(1);\n", "if (NAME) {\n    return\n}\n"},
		newMember: func(d dice, beside string) string {
			if strings.HasPrefix(beside, "\t\"") {
				return `"` + oneOf(d, "a", "m", "z") + "/NAME\"\n"
			}
			return oneOf(d, "NAME int\n", "NAMEWithAVeryLongName string // a comment\n")
		},
	}
}

// scriptLanguage skips the test if there is no prettier, in $PRETTIER or on PATH.
// $SCRIPTS is a folder of JavaScript or TypeScript, to use in place of the little that comes with Go.
func scriptLanguage(t *testing.T) language {
	prettier, err := exec.LookPath(cmp.Or(os.Getenv("PRETTIER"), "prettier"))
	if err != nil {
		t.Skip(err)
	}
	return language{
		formatter: "prettier",
		format: func(path, text string) (string, error) {
			cmd := exec.Command(prettier, "--no-config", "--no-editorconfig", "--stdin-filepath", path)
			var formatted, complaint strings.Builder
			cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(text), &formatted, &complaint
			if err := cmd.Run(); err != nil {
				return "", errors.Join(err, errors.New(complaint.String()))
			}
			return formatted.String(), nil
		},
		sources:     sourceFiles(t, cmp.Or(os.Getenv("SCRIPTS"), goRoot(t)), ".js", ".ts"),
		statement:   regexp.MustCompile(`^\s+((const|let|var|return) .*|return|\w+\.[\w.]+ = .*|[\w.]+\(.*\));\n`),
		opening:     regexp.MustCompile(`^\s*(?:export )?function (\w+)\(.*\{\n`),
		member:      regexp.MustCompile(`^\s*(import .* from ".*";|\w+: [^{(\[]*,)\n`),
		call:        "NAME(context, 1);\n",
		block:       "if (!NAME()) {\n  return;\n}\n",
		function:    "function NAME() {\n  if (NAMEIsOff) {\n    return null;\n  }\n\n  return null;\n}\n\n",
		badlySpaced: []string{"NAME( context,1 );\n", "if(NAME){\nreturn;\n}\n", "if (NAME) { return; }\n", "NAME(\n  1,\n  2\n);\n"},
		badlyPunctuated: []string{
			"NAME('quoted');\n", "NAME(1)\n", "NAME(x => x + 1);\n",
			"NAME(theFirstOfSeveralArguments, theSecondOfSeveralArguments, theThirdOfSeveralArguments, 4);\n",
		},
		newMember: func(_ dice, beside string) string {
			if strings.HasPrefix(beside, "import") {
				return "import { NAME } from \"./NAME\";\n"
			}
			return "NAME: 1,\n"
		},
	}
}

func goRoot(t *testing.T) string {
	root, err := gittest.UserCommand(".", "go", "env", "GOROOT").Output()
	gittest.Must(t, err)
	return strings.TrimSpace(string(root))
}

// sourceFiles lists the files of a middling size with one of the endings.
func sourceFiles(t *testing.T, folder string, endings ...string) []string {
	const leastBytes, mostBytes = 4_000, 24_000
	var paths []string
	// The slash makes the walk enter the folder where that is a link, as on Debian.
	gittest.Must(t, filepath.WalkDir(folder+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !slices.Contains(endings, filepath.Ext(path)) || strings.Contains(path, "testdata") {
			return err
		}
		info, err := entry.Info()
		if err == nil && leastBytes <= info.Size() && info.Size() <= mostBytes {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// randomSource returns a formatted file with enough statements to edit, and a name for it.
func (l language) randomSource(t *testing.T, d dice) (name, text string) {
	const leastStatements = 12
	for _, i := range d.Perm(len(l.sources)) {
		content, err := os.ReadFile(l.sources[i])
		gittest.Must(t, err)
		name = "source" + filepath.Ext(l.sources[i])
		text, err = l.format(name, string(content))
		if err == nil && !usersMark.MatchString(text) && len(l.statements(gittest.Lines(text))) >= leastStatements {
			t.Log("the text is that of", l.sources[i])
			return name, text
		}
	}
	t.Skip("there is no suitable source text")
	return "", ""
}

// statements returns the indexes of the lines that are a statement of their own in a block.
func (l language) statements(lines []string) []int {
	endsStatement := regexp.MustCompile(`(^|[;{}]|//.*)\n`)
	var found []int
	inRawText := false
	for i, line := range lines {
		isBalanced := strings.Count(line, "(") == strings.Count(line, ")") && !strings.Contains(line, "//")
		if i > 0 && isBalanced && l.statement.MatchString(line) {
			follows := endsStatement.MatchString(lines[i-1]) || l.statement.MatchString(lines[i-1])
			if follows && !inRawText && !strings.Contains(line, "`") {
				found = append(found, i)
			}
		}
		inRawText = inRawText != (strings.Count(line, "`")%2 == 1)
	}
	return found
}

// span is the lines from start up to end.
type span struct{ start, end int }

// functions returns the functions that a blank line follows. The spans include that line.
func (l language) functions(lines []string) []span {
	var found []span
	for start, line := range lines {
		if !l.opening.MatchString(line) {
			continue
		}
		end := start + slices.Index(lines[start:], indentation(line)+"}\n") + 1
		if end > start && end < len(lines) && lines[end] == "\n" {
			found = append(found, span{start, end + 1})
		}
	}
	return found
}

func indentation(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// filled returns the lines of a template, named and indented.
func filled(template, name, indent string) []string {
	lines := gittest.Lines(strings.ReplaceAll(template, "NAME", name))
	for i, line := range lines {
		if line != "\n" {
			lines[i] = indent + line
		}
	}
	return lines
}
