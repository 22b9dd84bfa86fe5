package gitfs

import (
	"context"
	"fmt"
	"path"
	"path/filepath"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/recording"
	"git-codex-patch/gitfs/internal/survey"
	"git-codex-patch/gitfs/internal/watch"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/overlay"
)

// Command is a shell command, with what its text shows that it will do. Paths are absolute; those outside the worktree are ignored.
// A change to any other file while it runs is recorded as unsure, since the user may have made it.
type Command struct {
	// Text is listed with the application.
	Text string
	// Writes are the files that it makes or changes, and the folders that it makes whole.
	Writes []string
	// Removes are the files and folders that it removes.
	Removes []string
	// Moves and Copies are in the order in which it makes them.
	Moves, Copies []Transfer
	// Formats is set if it runs a formatter, whose changes to the lines of applications are then the agent's in any file.
	Formats bool
}

// Transfer is a move or a copy of a file or a folder.
type Transfer struct {
	// To is the name that From gets, not the folder that it goes into.
	From, To string
}

// ExpectCommand notes how the worktree is before command runs, and saves the files that git does not hold. It takes no lock.
func (a *Agent) ExpectCommand(ctx context.Context, key string, command Command) error {
	ws := a.repo.openToRead()
	defer ws.close()
	err := ws.watcher().Begin(ctx, key, recording.Origin(a.origin), ws.fromTop(command))
	return failure.Wrap(CodeRecord, "note the files", err)
}

// fromTop names the command's paths as git does.
func (ws *workspace) fromTop(command Command) watch.Command {
	inside := watch.Command{Text: command.Text, Formats: command.Formats}
	for _, name := range command.Writes {
		// A redirection writes to a link's target, and sed -i replaces the link.
		inside.Writes = ws.appendFromTop(inside.Writes, name, overlay.KeepLink)
		inside.Writes = ws.appendFromTop(inside.Writes, name, overlay.FollowLink)
	}
	for _, name := range command.Removes {
		inside.Removes = ws.appendFromTop(inside.Removes, name, overlay.KeepLink)
	}
	transfersOf := func(transfers []Transfer, removesSource bool) (within []watch.Transfer) {
		for _, transfer := range transfers {
			from := ws.appendFromTop(nil, transfer.From, overlay.KeepLink)
			to := ws.appendFromTop(nil, transfer.To, overlay.KeepLink)
			inside.Writes = append(inside.Writes, to...)
			if removesSource {
				inside.Removes = append(inside.Removes, from...)
			}
			if from != nil && to != nil {
				within = append(within, watch.Transfer{From: from[0], To: to[0]})
			}
		}
		return within
	}
	moves := transfersOf(command.Moves, true)
	copies := transfersOf(command.Copies, false)
	inside.Moves = moves
	inside.Copies = copies
	return inside
}

// appendFromTop adds nothing for a path that is not below the top of the worktree, or is in a git directory.
func (ws *workspace) appendFromTop(paths []string, absolute string, final overlay.FinalLink) []string {
	inside, ok := ws.worktree.Locate(filepath.ToSlash(absolute))
	if !ok {
		return paths
	}
	resolved, err := overlay.Resolve(ws.worktree, inside, final, ws.worktree.Protected())
	if err != nil || path.Clean(resolved) == "." {
		return paths
	}
	return append(paths, resolved)
}

// commandEnd is how it came to be known that a command is over.
type commandEnd int

const (
	reportedEnd commandEnd = iota
	turnEnded              // it was declined or interrupted, or still runs
	turnWasLost            // the agent was killed, and any time may have passed since
)

// finishCommand records what has changed since command began. reader is for what needs no lock.
func (a *Agent) finishCommand(ctx context.Context, reader *workspace, command *watch.Watch, end commandEnd) (notes []string, err error) {
	if !command.Take() {
		return nil, nil
	}
	changes, err := reader.watcher().Changes(ctx, command)
	if err != nil {
		command.Remove()
		return nil, failure.Wrap(CodeGit, "list the changed files", err)
	}
	if len(changes.Missed) > 0 {
		const format = "not recorded, as unreadable or past the limits of %d MiB each, and %d files or %d MiB in all"
		notes = noteAbout(fmt.Sprintf(format, watch.MostBytesInFile>>20, watch.MostFiles, watch.MostBytes>>20), quote.Paths(changes.Missed))
	}
	if changes.IsEmpty() {
		command.Remove()
		return notes, a.Settle(ctx)
	}

	ws, err := a.lock(ctx)
	if err != nil {
		command.PutBack()
		return nil, err
	}
	defer ws.close()
	defer command.Remove()
	if err := (settling{by: &a.origin}).run(ws); err != nil {
		return nil, err
	}
	return notes, recordChanges(ctx, ws, command, changes, end)
}

// recordChanges makes one application of what is plainly the command's, and another of the rest.
func recordChanges(ctx context.Context, ws *workspace, command *watch.Watch, changes *watch.Changes, end commandEnd) error {
	if err := changes.PassOver(ws.recorder); err != nil {
		return err
	}
	var blamed watch.Blamed
	var err error
	if end == reportedEnd {
		blamed, err = changes.Blame(func(before map[string]*patch.File) (map[string][]bool, error) { return ownedLines(ctx, ws, before) })
	} else {
		blamed = changes.BlameWithoutEnd(end == turnWasLost)
	}
	if err != nil {
		return err
	}

	add := func(transitions []patch.Transition, isUnsure bool) error {
		rec := &record.Record{Head: command.Head, Command: record.Path(command.Command.Text), Unsure: isUnsure}
		return ws.recorder.AddFound(rec, command.Origin, transitions, changes.Staged)
	}
	if err := add(blamed.Sure, false); err != nil {
		return err
	}
	return add(blamed.Unsure, true)
}

// ownedLines is a [watch.Owners]. A line that was recorded as unsure is not owned.
func ownedLines(ctx context.Context, ws *workspace, before map[string]*patch.File) (map[string][]bool, error) {
	surveyor := ws.surveyor.AsIf(before)
	ledger, err := surveyor.Open(ctx, survey.OnlyLive)
	if err != nil {
		return nil, err
	}
	found, err := surveyor.All(ctx, ledger)
	if err != nil {
		return nil, err
	}
	owned := map[string][]bool{}
	for _, file := range found.Files {
		name := file.Path(claims.Worktree)
		if name == "" || file.Err != nil {
			continue
		}
		owners := file.Owners()
		owned[name] = make([]bool, len(owners))
		for i, owner := range owners {
			owned[name][i] = owner != nil && !isUnsure(found, owner)
		}
	}
	return owned, nil
}
