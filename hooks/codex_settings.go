package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"git-codex-patch/patch"
	"git-codex-patch/patch/bom"
)

// hooksKey names both the object of events at the top of the file and the list of hooks in a group.
const hooksKey = "hooks"

const codexHooksName = "hooks.json"

// object is a JSON object whose values pass through untouched.
type object map[string]json.RawMessage

// codexSettings is .codex/hooks.json, decoded only as deep as the hook's own entries:
//
//	{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}]}}
type codexSettings struct {
	top    object              // the whole file
	events object              // its "hooks"
	groups map[string][]object // for each of codexEvents, the matchers with their hooks, as they were read
}

// readCodexSettings takes a missing file for an empty one.
func readCodexSettings(path string) (*codexSettings, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	settings, err := decodeCodexSettings(content)
	if err != nil {
		message := "cannot read it, so it was left alone: " + err.Error()
		return nil, &patch.Error{Code: CodeForeignHook, Path: path, Message: message}
	}
	return settings, nil
}

func decodeCodexSettings(content []byte) (*codexSettings, error) {
	text, err := bom.Decode(content)
	if err != nil {
		return nil, err
	}
	settings := &codexSettings{top: object{}, events: object{}, groups: map[string][]object{}}
	if err := decodeInto([]byte(text), &settings.top); err != nil {
		return nil, err
	}
	if err := decodeInto(settings.top[hooksKey], &settings.events); err != nil {
		return nil, err
	}
	var faults []error
	for _, event := range codexEvents {
		var groups []object
		faults = append(faults, decodeInto(settings.events[event.name], &groups))
		settings.groups[event.name] = groups
	}
	return settings, errors.Join(faults...)
}

// edit changes what Codex runs for each of codexEvents, and reports whether that made a difference.
func (s *codexSettings) edit(edit groupEdit) (changed bool) {
	for _, event := range codexEvents {
		if groups, isChanged := edit(s.groups[event.name], event.matcher); isChanged {
			setOrDelete(s.events, event.name, groups)
			setOrDelete(s.top, hooksKey, s.events)
			changed = true
		}
	}
	return changed
}

// write saves the settings. If nothing is left in them it removes the file, so that uninstalling leaves no trace.
func (s *codexSettings) write(path string) error {
	if len(s.top) == 0 {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	return replaceFile(path, append(encode(s.top), '\n'), settingsMode)
}

func setOrDelete[T object | []object](parent object, key string, value T) {
	if len(value) == 0 {
		delete(parent, key)
		return
	}
	parent[key] = encode(value)
}

func encode[T string | object | []object](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // other hooks' commands keep their && and >
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // these types always encode
	return bytes.TrimSpace(out.Bytes())
}

// decodeInto leaves target as it is for a missing or null value.
func decodeInto[T object | []object](raw []byte, target *T) error {
	trimmed := string(bytes.TrimSpace(raw))
	if trimmed == "" || trimmed == "null" {
		return nil
	}
	return json.Unmarshal(raw, target)
}
