// Package shelltext reads pieces of shell scripts without running anything. It serves this module and is not part of the public API.
package shelltext

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Parse reads a whole script.
func Parse(script string, options ...syntax.ParserOption) (*syntax.File, error) {
	return syntax.NewParser(options...).Parse(strings.NewReader(script), "")
}

// FirstWord reads no further than the word that text starts with. It returns nil if there is none.
func FirstWord(text string) *syntax.Word {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err == nil {
			return word
		}
		break
	}
	return nil
}

var errNeedsShell = errors.New("only a shell can work it out")

// Config expands the variables for which lookup has a value. Any other, and any substitution, is an error.
func Config(lookup func(name string) string) *expand.Config {
	return &expand.Config{
		Env:       expand.FuncEnviron(lookup),
		NoUnset:   true,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errNeedsShell },
	}
}

// Literal returns word without its quotes and escapes. ok is false if it has a variable or a substitution in it.
func Literal(word *syntax.Word) (text string, ok bool) {
	if plain := word.Lit(); plain != "" && !strings.Contains(plain, `\`) {
		return plain, true
	}
	if !isConstant(word) {
		return "", false
	}
	fields, err := expand.Fields(Config(noVariables), word)
	if err != nil || len(fields) != 1 {
		return "", false
	}
	return fields[0], true
}

// Document returns the body of a heredoc whose terminator has no quotes, as [Literal] does a word.
func Document(body string) (text string, ok bool) {
	word, err := syntax.NewParser().Document(strings.NewReader(body))
	if err != nil || !isConstant(word) {
		return "", false
	}
	text, err = expand.Document(Config(noVariables), word)
	return text, err == nil
}

func noVariables(string) string { return "" }

// isConstant is stricter than expanding is, which gives a value to such as ${x:-y}, $1 and $((1+1)).
func isConstant(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return false
		}
	}
	return true
}
