package unwrap

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/lex"
)

// toolCall is every JSON object that can carry a patch.
type toolCall struct {
	Input     json.RawMessage `json:"input"`      // of a custom tool call
	Patch     json.RawMessage `json:"patch"`      // the same, as other agents name it
	PatchText json.RawMessage `json:"patchText"`  // likewise
	Arguments json.RawMessage `json:"arguments"`  // of a function call
	Function  json.RawMessage `json:"function"`   // of a tool call in chat completions
	ToolCalls json.RawMessage `json:"tool_calls"` // of the message that holds those
	Payload   json.RawMessage `json:"payload"`    // of a line in Codex's log of a conversation
	Command   json.RawMessage `json:"command"`    // of a shell call: a script, or a list of words
	Cmd       json.RawMessage `json:"cmd"`        // the same under another name
	Workdir   string          `json:"workdir"`    // where the call runs
	Status    json.RawMessage `json:"status"`     // whether the model has finished writing it
	Operation *fileOperation  `json:"operation"`  // of an apply_patch_call
}

// fileOperation is the operation of a Responses API apply_patch_call.
type fileOperation struct {
	Type string `json:"type"` // create_file, update_file or delete_file
	Path string `json:"path"` // of the file
	Diff string `json:"diff"` // the body of a hunk
	// Its new path, if any, as the SDKs for Python and for JavaScript spell the key.
	MoveTo      string `json:"move_to"`
	MoveToCamel string `json:"moveTo"`
}

func (u unwrapper) toolCall(call toolCall, depth int) (int, *fault.Fault) {
	if status := string(call.Status); status == `"in_progress"` || status == `"incomplete"` {
		return 0, fault.New(fault.Truncated, "the call's status is "+status+", so its patch may not be whole").
			At(1).WithHint("apply the call once it is completed")
	}
	if call.Operation != nil {
		return u.operation(call.Operation)
	}
	for _, inner := range []json.RawMessage{call.Input, call.Patch, call.PatchText, call.Arguments, call.Function, call.ToolCalls, call.Payload} {
		if inner != nil {
			return u.jsonValue(inner, depth+1)
		}
	}
	switch {
	case call.Command != nil:
		return u.command(call.Command)
	case call.Cmd != nil:
		return u.command(call.Cmd)
	}
	return 0, notAPatch("an object with no input, patch, arguments, command, cmd or operation")
}

// command accepts a command only if it would have run apply_patch, and not one that, say, prints a patch.
func (u unwrapper) command(command json.RawMessage) (int, *fault.Fault) {
	words := wordsOf(command)
	if len(words) == 0 {
		return 0, notAPatch("the command " + fault.Excerpt(string(command)))
	}
	if !appliesPatch(words) {
		return 0, notAPatch("the command " + fault.Excerpt(strings.Join(words, " ")))
	}
	return u.prose(words[len(words)-1])
}

// wordsOf reads a string as one word and a list of strings as several. Anything else has none.
func wordsOf(command json.RawMessage) []string {
	var script string
	if err := json.Unmarshal(command, &script); err == nil {
		return []string{script}
	}
	var words []string
	if err := json.Unmarshal(command, &words); err != nil {
		return nil
	}
	return words
}

// appliesPatch reports whether a command hands the patch in its last word to apply_patch.
func appliesPatch(words []string) bool {
	beforePatch, _, _ := strings.Cut(words[len(words)-1], lex.BeginMarker)
	isBarePatch := len(words) == 1 && lex.IsBlank(beforePatch)
	isDirectCall := len(words) == 2 && namesApplyPatch(path.Base(words[0]))
	isScript := namesApplyPatch(beforePatch)
	return isBarePatch || isDirectCall || isScript
}

func namesApplyPatch(command string) bool {
	return strings.Contains(command, "apply_patch") || strings.Contains(command, "applypatch") || strings.Contains(command, "codex-patch")
}

func (u unwrapper) operation(operation *fileOperation) (int, *fault.Fault) {
	op := opOf(operation.Type)
	if op == "" || operation.Path == "" {
		what := "an operation of type " + fault.Excerpt(operation.Type) + " on " + fault.Excerpt(operation.Path)
		return 0, notAPatch(what)
	}
	moveTo := cmp.Or(operation.MoveTo, operation.MoveToCamel)
	if moveTo != "" && op != lex.Update {
		return 0, notAPatch("an operation of type " + fault.Excerpt(operation.Type) + " that also moves its file")
	}
	return u.parse(Envelope{
		Body:      lex.Lines{Rest: withoutClosingMarker(operation.Diff)},
		Dir:       u.dir(),
		Operation: &Operation{Op: op, Path: operation.Path, MoveTo: moveTo},
	})
}

// withoutClosingMarker drops the End marker that a model may put after the diff of an operation, out of habit.
func withoutClosingMarker(diff string) string {
	body, isClosed := strings.CutSuffix(lex.TrimEnd(diff), lex.EndMarker)
	if isClosed && (body == "" || strings.HasSuffix(body, "\n")) {
		return body
	}
	return diff
}

// opOf returns the kind of hunk for a type of operation, or "" if there is none.
func opOf(operationType string) lex.Op {
	switch operationType {
	case "create_file":
		return lex.Add
	case "update_file":
		return lex.Update
	case "delete_file":
		return lex.Delete
	}
	return ""
}
