package unwrap

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/shelltext"
)

// This file reads a patch that stands in a string of a shell, of PowerShell, of JavaScript or of Python.

// literal is such a string, decoded.
type literal struct {
	content string
	length  int // of its source, quotes included
}

// findOpeningQuote returns the offset in line of the quote that is still open at its end, where a patch is to start, or -1.
// Nothing may follow that quote but the start of a script that takes the patch. That tells it from an apostrophe in prose.
func findOpeningQuote(line string) int {
	for at := 0; at < len(line); at++ {
		if !strings.ContainsRune("\"'`", rune(line[at])) || isFence(line[at:]) || !mayOpenString(line[:at]) {
			continue
		}
		quote := quoteAt(line[at:])
		inside := line[at+len(quote):]
		if closing := indexUnescaped(inside, quote); closing >= 0 && !isQuoteWithinWord(inside[closing:]) {
			at += len(quote) + closing + len(quote) - 1
			continue
		}
		filler := strings.NewReplacer(`\n`, "", `\r`, "", `\`, "").Replace(inside)
		isScript := strings.Contains(inside, "<<") && !strings.HasPrefix(inside, "$(")
		if lex.IsBlank(filler) || isScript {
			return at
		}
	}
	return -1
}

// isQuoteWithinWord recognises the two ways in which a shell's single quotes hold one.
func isQuoteWithinWord(text string) bool {
	return strings.HasPrefix(text, `'\''`) || strings.HasPrefix(text, `'"'"'`)
}

// mayOpenString reports whether a string can start after before.
func mayOpenString(before string) bool {
	start := strings.TrimRightFunc(before, func(char rune) bool { return char == '.' || isASCIILetter(char) })
	switch before[len(start):] {
	case "", "r", "f", "String.raw":
		return start == "" || strings.ContainsAny(start[len(start)-1:], " \t=(:,[@$<")
	}
	return false
}

func isASCIILetter(char rune) bool { return 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' }

// quoteAt returns the quote that text starts with, which is triple in Python.
func quoteAt(text string) string {
	if triple := strings.Repeat(text[:1], 3); strings.HasPrefix(text, triple) {
		return triple
	}
	return text[:1]
}

// indexUnescaped returns where text has wanted without a backslash to escape it, or -1.
func indexUnescaped(text, wanted string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == wanted[0] && strings.HasPrefix(text[i:], wanted) {
			return i
		}
	}
	return -1
}

// readLiteral decodes the string that source starts with. before is the text ahead of it on its line.
// isJavaScript says how to read what the other languages write in the same way.
func readLiteral(before, source string, isJavaScript bool) (literal, *fault.Fault) {
	quote := quoteAt(source)
	firstLine, _, _ := strings.Cut(source, "\n")
	isOneLine := strings.Contains(firstLine, lex.EndMarker)
	switch {
	case strings.HasSuffix(before, "@") && lex.IsBlank(firstLine[1:]):
		return readHereString(source)
	case strings.HasSuffix(before, "$") && quote == "'":
		read, err := readShellWord("$" + source)
		read.length--
		return read, err
	case len(quote) == 1 && quote != "`" && !isOneLine:
		return readShellWord(source)
	}

	end := indexUnescaped(source[len(quote):], quote)
	if end < 0 {
		return literal{}, cutOff()
	}
	read := literal{content: source[len(quote) : len(quote)+end], length: end + 2*len(quote)}
	switch {
	case quote == "`" && indexUnescaped(read.content, "${") >= 0,
		strings.HasSuffix(before, "f") && strings.Contains(read.content, "{"),
		strings.HasSuffix(before, "printf ") && strings.Contains(read.content, "%"):
		return literal{}, hasVariables()
	case !strings.HasSuffix(before, "r") && !strings.HasSuffix(before, "String.raw"):
		read.content = unescape(read.content, isJavaScript || quote == "`")
	}
	return read, nil
}

func cutOff() *fault.Fault {
	return fault.New(fault.Truncated, "the string that holds the patch is not closed").
		WithHint("the patch was probably cut off; get the whole of it")
}

const bareHint = "give the patch by itself, or in a heredoc such as <<'EOF', with each line as the file is to have it"

func hasVariables() *fault.Fault {
	return fault.New(fault.Ambiguous, "the string that holds the patch has a variable or a substitution in it, which only running it could fill in").
		WithHint(bareHint)
}

func hasBareQuotes() *fault.Fault {
	return fault.New(fault.Ambiguous, "the string that holds the patch has a quote that is not escaped, which a shell would drop").
		WithHint(bareHint)
}

// readShellWord takes a word that is in quotes throughout, although they may be of both kinds in turn.
func readShellWord(source string) (literal, *fault.Fault) {
	word := shelltext.FirstWord(source)
	if word == nil {
		if strings.Contains(source, lex.EndMarker) {
			return literal{}, hasBareQuotes()
		}
		return literal{}, cutOff()
	}
	lastQuote := byte(0)
	for _, part := range word.Parts {
		written := source[part.Pos().Offset():part.End().Offset()]
		_, isBare := part.(*syntax.Lit)
		isEscapedQuote := written == `\'` || written == `\"`
		if isBare && !isEscapedQuote || written[0] == lastQuote {
			return literal{}, hasBareQuotes()
		}
		lastQuote = written[0]
	}
	content, ok := shelltext.Literal(word)
	if !ok {
		return literal{}, hasVariables()
	}
	return literal{content: content, length: int(word.End().Offset())}, nil
}

// readHereString reads PowerShell's @'...'@ and @"..."@, whose closing quote starts a line. In the second, a backquote escapes.
func readHereString(source string) (literal, *fault.Fault) {
	closing := "\n" + source[:1] + "@"
	body, _, isClosed := strings.Cut(source[1:], closing)
	if !isClosed {
		return literal{}, cutOff()
	}
	read := literal{content: body, length: 1 + len(body) + len(closing)}
	if source[0] == '\'' {
		return read, nil
	}

	var decoded strings.Builder
	for i := 0; i < len(body); i++ {
		next := body[i+1 : min(i+2, len(body))]
		switch {
		case body[i] == '`' && strings.ContainsAny(next, "`$\""):
			i++
		case body[i] == '`':
			return literal{}, fault.New(fault.Ambiguous, "the here-string has a single backquote, which PowerShell would take for an escape").
				WithHint("use @' and '@, in which nothing is an escape")
		case body[i] == '$' && strings.ContainsFunc(next, startsVariable):
			return literal{}, hasVariables()
		}
		decoded.WriteByte(body[i])
	}
	read.content = decoded.String()
	return read, nil
}

func startsVariable(char rune) bool {
	return isASCIILetter(char) || strings.ContainsRune("_{(0123456789", char)
}

// checkUsedAsItIs refuses a string that the code around it changes, or sends to a folder of its own. after runs up to the next patch.
func checkUsedAsItIs(before, after string) *fault.Fault {
	next := strings.TrimLeft(after, " \t")
	isTrimmed := strings.HasPrefix(next, ".trim") || strings.HasPrefix(next, ".strip") || strings.HasPrefix(next, ".lstrip")
	isExtended := strings.HasPrefix(next, "+") || strings.HasPrefix(next, "% ")
	callsMethod := strings.HasPrefix(next, ".") && len(strings.Fields(next)[0]) > 1
	if isExtended || callsMethod && !isTrimmed || strings.Contains(after, ".replace") || strings.Contains(after, " -replace ") {
		return fault.New(fault.Ambiguous, "the code changes the string that holds the patch before it uses it").WithHint(bareHint)
	}
	if strings.Contains(before, "workdir") || strings.Contains(after, "workdir") {
		return fault.New(fault.Ambiguous, "cannot tell which folder the workdir of this call is").
			WithHint("give the call as JSON, or the patch by itself from that folder")
	}
	return nil
}
