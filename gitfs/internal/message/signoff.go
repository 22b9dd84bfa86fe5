package message

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
)

const signOffPrefix = "Signed-off-by: "

// signOff adds the committer's Signed-off-by line as git commit -s does, which
// changes nothing else in the message and heeds no trailer.* setting about where
// or whether to add. git interpret-trailers does both, so it is only asked where
// a trailer belongs, by having it add a marker to a copy.
func (c Composer) signOff(ctx context.Context, message string) (string, error) {
	nameAndAddress := c.SignOffAs[:strings.LastIndexByte(c.SignOffAs, '>')+1]
	line := signOffPrefix + nameAndAddress + "\n"
	if message == line {
		return message, nil
	}
	marker := fmt.Sprintf("Marker%016x", rand.Uint64())
	marked, err := c.Git.AppendTrailer(ctx, message, marker)
	if err != nil {
		return "", err
	}
	markedBody, rest, _ := strings.Cut(marked, marker)
	_, comments, _ := strings.Cut(rest, "\n") // git leaves closing comment lines last
	body := strings.TrimSuffix(message, comments)
	if countBlankLines(markedBody) > countBlankLines(body) {
		// The last paragraph holds no trailers, so this one starts a new paragraph.
		return body + "\n" + line + comments, nil
	}
	if lastTrailer(body) == line {
		return message, nil
	}
	return body + line + comments, nil
}

func countBlankLines(text string) (count int) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			count++
		}
	}
	return count
}

// lastTrailer returns the last line that does not continue the one before it.
func lastTrailer(text string) (last string) {
	for line := range strings.Lines(text) {
		if !strings.ContainsAny(line[:1], " \t") {
			last = line
		}
	}
	return last
}
