package git

import (
	"context"
	"strings"
)

// Attributes are those of a path that decide how git converts its file. Each is
// "set", "unset" or a value, and empty if no rule mentions it.
type Attributes struct {
	// Text, CRLF and EOL decide on the line endings.
	Text, CRLF, EOL string
	// Ident makes git expand $Id$.
	Ident string
	// Filter names a driver in the configuration, such as "lfs".
	Filter string
	// Encoding is working-tree-encoding.
	Encoding string
}

// HasFilter reports whether the path is given to a filter driver, which may or may not be configured.
func (a Attributes) HasFilter() bool { return a.Filter != "" && a.Filter != "unset" }

// CheckAttributes returns the attributes of paths.
func (c Client) CheckAttributes(ctx context.Context, paths []string) (map[string]Attributes, error) {
	listing, err := c.feed(ctx, joinWithNUL(paths), "check-attr", "-z", "--stdin",
		"text", "crlf", "eol", "ident", "filter", "working-tree-encoding")
	if err != nil {
		return nil, err
	}
	byPath := make(map[string]Attributes, len(paths))
	for fields := splitAtNUL(listing); len(fields) >= 3; fields = fields[3:] {
		path, name, value := fields[0], fields[1], fields[2]
		if value != "unspecified" {
			byPath[path] = byPath[path].with(name, value)
		}
	}
	return byPath, nil
}

func (a Attributes) with(name, value string) Attributes {
	switch name {
	case "text":
		a.Text = value
	case "crlf":
		a.CRLF = value
	case "eol":
		a.EOL = value
	case "ident":
		a.Ident = value
	case "filter":
		a.Filter = value
	case "working-tree-encoding":
		a.Encoding = value
	}
	return a
}

// CheckIgnore returns those of paths that the ignore rules match, whether or not they are tracked.
func (c Client) CheckIgnore(ctx context.Context, paths []string) (map[string]bool, error) {
	// The "./" keeps a name that starts with a colon from being read as pathspec magic.
	const prefix = "./"
	input := make([]string, len(paths))
	for i, path := range paths {
		input[i] = prefix + path
	}
	listing, err := c.feed(ctx, joinWithNUL(input), "check-ignore", "-z", "--no-index", "--stdin")
	if err != nil && !saidNo(err) {
		return nil, err
	}
	ignored := map[string]bool{}
	for _, name := range splitAtNUL(listing) {
		ignored[strings.TrimPrefix(name, prefix)] = true
	}
	return ignored, nil
}

// saidNo reports whether git has exited with 1, by which many commands say that they found nothing.
func saidNo(err error) bool { return exitCode(err) == 1 }
