// Package gitfs applies patches to a git worktree, and stages and commits only the
// patch's own changes. It keeps a record from which each application can be undone.
//
// [Open] a [Repository], then call its operations:
//
//	Apply            write a patch, stage it, and commit it if asked
//	Preview          what a patch would change, for WriteDiff
//	Status, Show     the uncommitted edits, and whose lines each file holds
//	Stage, Commit    put a [Selection] of them in the index, or in one commit
//	Undo, Forget     take edits back, or stop claiming them
//	Edits            list them, for a person to choose from
//	Log              list the applications
//	HalfPatches      find those that stopped halfway and are still staged
//	Expect, Adopt    stage and record a patch that another program applies
//
// A result is never nil, and says what was done even when there is an error.
// [Failures] lists what is in an error, each with a stable code.
//
// The package needs git 2.36 or later on PATH, and honours git's environment and configuration.
package gitfs
