package rules

import (
	"bytes"
	"context"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

// Conversion is how git would change a file on the way into the index.
type Conversion int

// The kinds of conversion, from none to any.
const (
	Verbatim    Conversion = iota
	LineEndings            // CRLF may become LF
	Rewritten              // by a filter, an encoding or ident
)

// Converter takes the files of a fixed list of paths from their form in the
// worktree to their form in the index. It is safe for concurrent use.
type Converter struct {
	rules      *Rules
	attributes *attributes
}

// Converter goes by the attributes files that the worktree has when it is first asked.
// staged should hold their entries, since git falls back on those; it may be nil.
func (r *Rules) Converter(paths []string, staged git.Entries) *Converter {
	return &Converter{rules: r, attributes: r.attributesIn(r.Git, paths, staged)}
}

// Conversion tells how git would change file at path.
func (c *Converter) Conversion(ctx context.Context, path string, file *fsfile.File) (Conversion, error) {
	if file.IsLink() {
		return Verbatim, nil
	}
	autoCRLF := c.rules.Config.Enabled("core.autocrlf", false)
	crlfMayMatter := (autoCRLF || c.attributes.mayMention("text", "eol", "crlf")) && mayContain(file, "\r\n")
	identMayMatter := c.attributes.mayMention("ident") && mayContain(file, "$Id")
	if !crlfMayMatter && !identMayMatter && !c.attributes.mayMention("filter", "working-tree-encoding") {
		return Verbatim, nil
	}

	attributes, err := c.attributes.of(ctx, path)
	if err != nil {
		return Verbatim, err
	}
	isEncoded := attributes.Encoding != "" && attributes.Encoding != "unset"
	expandsIdent := identMayMatter && attributes.Ident == "set"
	if c.rules.hasDriver(attributes.Filter) || isEncoded || expandsIdent {
		return Rewritten, nil
	}
	asksForText := autoCRLF || attributes.Text+attributes.CRLF+attributes.EOL != ""
	if crlfMayMatter && asksForText && attributes.Text != "unset" {
		return LineEndings, nil
	}
	return Verbatim, nil
}

// hasDriver reports whether git does anything about a filter. It passes over one that is neither defined nor required.
func (r *Rules) hasDriver(filter string) bool {
	driver := "filter." + filter
	isDefined := r.Config.String(driver+".clean") != "" || r.Config.String(driver+".process") != ""
	return isDefined || r.Config.Enabled(driver+".required", false)
}

// mayContain does not load a large file to find out.
func mayContain(file *fsfile.File, text string) bool {
	data, loaded := file.Loaded()
	return !loaded || bytes.Contains(data, []byte(text))
}
