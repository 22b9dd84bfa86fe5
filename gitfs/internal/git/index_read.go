package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// ListIndex returns the mode and id of every entry of the index.
func (c Client) ListIndex(ctx context.Context) (Entries, error) {
	listing, err := c.Run(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	entries := Entries{}
	for _, line := range Fields(listing) {
		info, name, _ := strings.Cut(line, "\t")
		if entries[name], err = ParseEntry(info); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// ParseEntry reads the "MODE ID STAGE" that ls-files prints.
func ParseEntry(info string) (*Entry, error) {
	fields := strings.Fields(info)
	if len(fields) != 3 {
		return nil, fmt.Errorf("unexpected index entry %q", info)
	}
	mode, err := filemode.New(fields[0])
	return &Entry{Mode: mode, ID: fields[1], Unmerged: fields[2] != "0"}, err
}
