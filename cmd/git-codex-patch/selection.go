package main

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

const (
	endOfOptions   = "--" // in a selection, only pathspecs follow it
	rangeSeparator = ".."
	lastTurnName   = "last"

	selectionUsage = "[ID | FIRST..LAST]... [-- PATHSPEC...]"
)

// takesSelection reports whether the command reads its arguments with readSelection.
func takesSelection(command *cli.Command) bool { return command.ArgsUsage == selectionUsage }

// readSelection reads the ids, the pathspecs and selectionFlags. An argument that is no id fails with badID.
func readSelection(c *cli.Context, badID patch.Code) (gitfs.Selection, error) {
	var selection gitfs.Selection
	words := c.Args().Slice()
	end := slices.Index(words, endOfOptions)
	if end >= 0 {
		selection.Pathspecs = words[end+1:]
		words = words[:end]
	}
	for _, word := range words {
		ids, ok := parseIDs(word)
		if !ok {
			return gitfs.Selection{}, &patch.Error{
				Code:    badID,
				Message: "there is no application '" + word + "'",
				Hint:    hintForBadID(word),
			}
		}
		selection.IDs = append(selection.IDs, ids)
	}

	selection.Label = c.String("label")
	// In a script, --label "$TASK" with no task would otherwise select everything.
	if c.IsSet("label") && selection.Label == "" {
		return gitfs.Selection{}, usageError("--label is empty", "")
	}
	var err error
	if c.IsSet("turn") {
		selection.Turn, err = parseTurn(c.String("turn"))
	}
	return selection, err
}

// parseIDs reads "3" or "3..7".
func parseIDs(word string) (gitfs.IDRange, bool) {
	firstText, lastText, isRange := strings.Cut(word, rangeSeparator)
	if !isRange {
		lastText = firstText
	}
	first, firstOK := parsePositive(firstText)
	last, lastOK := parsePositive(lastText)
	return gitfs.IDRange{First: first, Last: last}, firstOK && lastOK && first <= last
}

func parsePositive(text string) (int, bool) {
	number, err := strconv.Atoi(text)
	return number, err == nil && number > 0
}

func parseTurn(text string) (int, error) {
	if text == lastTurnName {
		return gitfs.LastTurn, nil
	}
	turn, ok := parsePositive(text)
	if !ok {
		return 0, usageError("--turn is '"+text+"', not a number from 1 or "+lastTurnName, "")
	}
	return turn, nil
}

// hintForBadID guesses what was meant. A file that a patch has deleted is not on the disk, so its spelling counts too.
func hintForBadID(word string) string {
	_, err := os.Lstat(word)
	isNumeric := strings.Trim(word, "0123456789.") == ""
	switch {
	case err == nil, !isNumeric && strings.ContainsAny(word, "/.*"):
		return "to select a path, put -- before it: -- " + quote.Word(word)
	case strings.Contains(word, rangeSeparator):
		return "a range is FIRST..LAST, with both ids and the lower one first"
	default:
		return "'git codex-patch log' lists their ids; paths go after --"
	}
}

// selectsEverything reports whether the command line gave no selection.
func selectsEverything(selection gitfs.Selection) bool {
	namesApplications := len(selection.IDs) > 0 || selection.Turn != 0 || selection.Label != ""
	return !namesApplications && len(selection.Pathspecs) == 0
}

// applicationsOf returns the ids of those that made the edits, in ascending order.
func applicationsOf(edits []gitfs.Edit) []int {
	ids := make([]int, len(edits))
	for i, edit := range edits {
		ids[i] = edit.Application
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
