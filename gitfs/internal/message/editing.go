package message

import (
	"cmp"
	"context"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/quote"
)

// scissors follows the comment character on the line from which on git ignores a message. Editors know it too.
const scissors = " ------------------------ >8 ------------------------\n"

// ForEditor returns a composer for a message that starts as text and that the user will edit.
func (c Composer) ForEditor(config git.Config, text string) Composer {
	c.comment = cmp.Or(config.String("core.commentString"), config.String("core.commentChar"), "#")
	if strings.EqualFold(c.comment, "auto") {
		c.comment = unusedCommentCharacter(text)
	}
	if c.Cleanup == "" || c.Cleanup == cleanupDefault {
		c.Cleanup = cleanupStrip
	}
	return c
}

func (c Composer) isEdited() bool { return c.comment != "" }

// unusedCommentCharacter returns the first of git's candidates that starts no line of text.
func unusedCommentCharacter(text string) string {
	const candidates = "#;@!$%^&|:"
	for candidate := range strings.SplitSeq(candidates, "") {
		if !strings.Contains("\n"+text, "\n"+candidate) {
			return candidate
		}
	}
	return candidates[:1]
}

var statusWords = map[string]string{"A": "new file:", "D": "deleted: ", "M": "modified:", "T": "new type:"}

// WithComments adds what the editor shows below message: how to go on, and the files in
// which the two trees differ. It adds nothing where [Composer.Finish] would leave that in.
func (c Composer) WithComments(ctx context.Context, message, oldTree, newTree string) (string, error) {
	removesComments := c.Cleanup == cleanupStrip || c.Cleanup == cleanupScissors
	if !c.isEdited() || !removesComments {
		return message, nil
	}
	files, err := c.Git.CompareTrees(ctx, oldTree, newTree)
	if err != nil {
		return "", err
	}

	var out strings.Builder
	out.WriteString(message + "\n")
	if c.Cleanup == cleanupScissors {
		out.WriteString(c.comment + scissors)
		out.WriteString(c.comment + " Write the commit message above that line; the rest is left out.\n")
	} else {
		out.WriteString(c.comment + " Write the commit message above. Lines that start with '" + c.comment + "' are left out.\n")
	}
	out.WriteString(c.comment + " With an empty message, no commit is made.\n")
	out.WriteString(c.comment + "\n")
	out.WriteString(c.comment + " Changes to be committed:\n")
	for _, file := range files {
		out.WriteString(c.comment + "\t" + statusWords[file.Status] + "   " + quote.Path(file.Path) + "\n")
	}
	return out.String(), nil
}

// withoutComments removes from an edited message what the cleanup asks for. git stripspace
// would not do, as it does not know which character core.commentChar=auto has chosen.
func (c Composer) withoutComments(message string) string {
	var kept strings.Builder
	for line := range strings.Lines(message) {
		if c.Cleanup == cleanupScissors && line == c.comment+scissors {
			break
		}
		isStripped := c.Cleanup == cleanupStrip && strings.HasPrefix(line, c.comment)
		if !isStripped {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// isOnlySignOffs recognises a message that the user has emptied of all that was theirs to write.
func isOnlySignOffs(message string) bool {
	for line := range strings.Lines(message) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, signOffPrefix) {
			return false
		}
	}
	return true
}
