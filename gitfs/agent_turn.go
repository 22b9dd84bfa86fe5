package gitfs

import (
	"context"
	"errors"
	"math"
	"slices"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
)

// Begin starts the turn, or goes on with it if the user has added to their prompt. prompt is a line that is listed with the turn's applications.
// It returns the undos that have taken back work of this conversation, or brought it back, since its last prompt.
func (a *Agent) Begin(ctx context.Context, prompt string) ([]Reversal, error) {
	closeErr := a.closeCalls(ctx, turnWasLost, func(turnKey string) bool { return turnKey != a.origin.TurnKey })

	ws, err := a.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer ws.close()
	journal := ws.recorder.Journal
	conversation := journal.Conversation(a.origin.Label)
	reversals := reversalsSince(journal, conversation.Told, a.origin.Label)
	conversation.Told = journal.NewestID()
	if string(conversation.TurnKey) != a.origin.TurnKey {
		conversation.TurnKey = record.Path(a.origin.TurnKey)
		conversation.Prompt = record.Path(prompt)
		conversation.Follows = conversation.Told
	}
	saveErr := journal.SaveConversation(a.origin.Label, conversation)
	return reversals, errors.Join(closeErr, failure.Wrap(CodeRecord, "note the prompt", saveErr))
}

// closeCalls ends those calls of the conversation that are still open, and whose turns are over.
func (a *Agent) closeCalls(ctx context.Context, end commandEnd, isOver func(turnKey string) bool) error {
	if err := a.Settle(ctx); err != nil {
		return err
	}
	ws := a.repo.openToRead()
	defer ws.close()
	for _, failed := range ws.recorder.Journal.ExpectedCalls() {
		if failed.Label == a.origin.Label && isOver(string(failed.Call.TurnKey)) {
			failed.Discard()
		}
	}

	watcher := ws.watcher()
	for _, command := range watcher.All() {
		if command.Origin.Label != a.origin.Label || !isOver(command.Origin.TurnKey) {
			continue
		}
		// What it has missed is not worth a word, since nobody knows that it has run.
		if _, err := a.finishCommand(ctx, ws, command, end); err != nil {
			return err
		}
	}
	watcher.RemoveAbandoned()
	watcher.RemoveUnusedCopies()
	return nil
}

// EndOptions control [Agent.End].
type EndOptions struct {
	// NoStage leaves the index alone.
	NoStage bool
	// Unsure says whether the unsure changes are staged too. They are only with [TakeUnsure].
	Unsure UnsureChoice
}

// EndedTurn is what a turn has left for the user to look at.
type EndedTurn struct {
	// Turn is its number, or 0 if it has changed nothing.
	Turn int
	// Unstaged are the files with edits that cannot be staged apart from the user's own work.
	Unstaged []string
	// Unsure are those with changes that wait for an answer.
	Unsure []string
}

// End closes the calls that are still open, and stages as many of the turn's edits as can be.
// Nothing is staged before, so that the agent's own git diff shows its work.
func (a *Agent) End(ctx context.Context, opts EndOptions) (EndedTurn, error) {
	if err := a.closeCalls(ctx, turnEnded, func(turnKey string) bool { return turnKey == a.origin.TurnKey }); err != nil {
		return EndedTurn{}, err
	}
	journal := a.repo.journal()
	number, err := journal.KnownTurn(a.origin.TurnKey)
	if number == 0 || opts.NoStage {
		return EndedTurn{Turn: number}, failure.Wrap(CodeRecord, "number the turn", err)
	}

	ws, err := a.lock(ctx)
	if err != nil {
		return EndedTurn{Turn: number}, err
	}
	defer ws.close()
	selection := Selection{Turn: number, Unsure: LeaveUnsure}
	if opts.Unsure == TakeUnsure {
		selection.Unsure = TakeUnsure
	}
	// Saying where the turn starts spares reading every record.
	if latest := journal.Conversation(a.origin.Label); string(latest.TurnKey) == a.origin.TurnKey {
		selection.IDs = []IDRange{{First: latest.Follows + 1, Last: math.MaxInt}}
	}
	t, err := newTaking(ctx, ws, selection, RewriteOptions{}, StageOptions{})
	if err != nil {
		return EndedTurn{Turn: number}, err
	}

	ended := EndedTurn{Turn: number}
	if opts.Unsure == AskAboutUnsure {
		ended.Unsure = namesOf(t.unsureEdits(t.isStillToCommit))
	}
	ended.Unstaged, err = t.stageWhatCanBe(ctx)
	return ended, err
}

// stageWhatCanBe passes over the edits that [Repository.Stage] would refuse, and returns the names of their files.
func (t *taking) stageWhatCanBe(ctx context.Context) (unstaged []string, err error) {
	if len(t.survey.Damaged) > 0 {
		return nil, errors.Join(t.survey.Damaged...)
	}
	t.survey.Remember()
	outcomes := t.into(claims.Index)
	plan, err := t.planIndex(ctx, outcomes)
	if err != nil {
		return nil, err
	}
	for _, o := range outcomes {
		if len(o.Refusals) > 0 {
			unstaged = append(unstaged, o.File.Name())
		}
	}
	for _, refusal := range barriersIn(plan) {
		unstaged = append(unstaged, refusal.Path)
	}
	slices.Sort(unstaged)
	unstaged = slices.Compact(unstaged)
	if !slices.ContainsFunc(outcomes, claims.Outcome.Changes) {
		return unstaged, nil
	}

	if err := waitBriefly(ctx, "another git process holds index.lock", t.ws.index.WaitUnlocked); err != nil {
		return nil, err
	}
	_, err = t.ws.stager.Run(ctx, stage.Job{Plan: plan})
	return unstaged, err
}
