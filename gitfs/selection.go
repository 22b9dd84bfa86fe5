package gitfs

// Selection picks edits. An edit must match every field that is set, so the zero value picks all.
type Selection struct {
	// IDs are applications. An edit matches if it is in any of the ranges.
	IDs []IDRange
	// Turn is a turn's number, or [LastTurn].
	Turn int
	// Label is how the application's label starts.
	Label string
	// Pathspecs are git's, and start from the folder that was opened. A moved file matches under any of its names.
	Pathspecs []string
	// Edits, unless it is nil, are single edits as [Repository.Edits] lists them.
	Edits []EditID
	// Unsure settles the selected changes that may be the user's own.
	Unsure UnsureChoice
}

// IDRange is the applications from First to Last, both included.
type IDRange struct {
	// First and Last are the same for one application.
	First, Last int
}

// LastTurn selects the newest turn that has an edit which is not undone.
const LastTurn = -1

// RewriteOptions say what to take where something else has been written over an edit. At most one may be set.
type RewriteOptions struct {
	// AsApplied takes the edit as the patch wrote it.
	AsApplied bool
	// WithEdits takes all that has happened to the selected files since their first uncommitted application.
	WithEdits bool
}
