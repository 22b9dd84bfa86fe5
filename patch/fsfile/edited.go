package fsfile

// Span is a run of whole lines in an old text, and the lines that stand in its place in a new one, as byte offsets.
type Span struct {
	OldFrom, OldTo int
	NewFrom, NewTo int
}

// Edited returns f with other bytes. If spans is not nil, they differ from f's only there.
func (f *File) Edited(data []byte, spans []Span) *File {
	edited := New(f.Mode, data)
	edited.Umask = f.Umask
	edited.Access = f.Access

	// Only a step from the file on disk is noted, so that a file edited many times is not held many times.
	if spans != nil && f.Stat != nil {
		edited.content.base = f.content
		edited.content.spans = spans
	}
	return edited
}

// SpansFrom returns the spans outside which f is known to be the same as old, or nil if nothing is known.
func (f *File) SpansFrom(old *File) []Span {
	if f == nil || old == nil || f.content.base != old.content {
		return nil
	}
	return f.content.spans
}
