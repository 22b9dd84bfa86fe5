package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
	"git-codex-patch/patch/bom"
)

const codexCommand = "git codex-patch hook codex"

// object is a JSON object whose values pass through untouched.
type object map[string]json.RawMessage

// InstallCodex adds the Codex hook to .codex/hooks.json and keeps all else in it.
func InstallCodex(repo *gitfs.Repository) (Installation, error) {
	return editCodexHooks(repo, func(groups []object) ([]object, bool) {
		for _, group := range groups {
			if slices.ContainsFunc(hooksOf(group), isOurs) {
				return groups, false
			}
		}
		ours := object{"type": encode("command"), "command": encode(codexCommand)}
		return append(groups, object{"matcher": encode(patchTool), "hooks": encode([]object{ours})}), true
	})
}

// UninstallCodex removes only the entries that run the Codex hook.
func UninstallCodex(repo *gitfs.Repository) (Installation, error) {
	return editCodexHooks(repo, func(groups []object) (kept []object, changed bool) {
		for _, group := range groups {
			if hooks := hooksOf(group); slices.ContainsFunc(hooks, isOurs) {
				if changed, hooks = true, slices.DeleteFunc(hooks, isOurs); len(hooks) == 0 {
					continue
				}
				group["hooks"] = encode(hooks)
			}
			kept = append(kept, group)
		}
		return kept, changed
	})
}

func hooksOf(group object) (hooks []object) {
	_ = json.Unmarshal(group["hooks"], &hooks) // what has another shape is not ours
	return hooks
}

func isOurs(hook object) bool { return bytes.Equal(hook["command"], encode(codexCommand)) }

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
	if trimmed := string(bytes.TrimSpace(raw)); trimmed == "" || trimmed == "null" {
		return nil
	}
	return json.Unmarshal(raw, target)
}

func setOrDelete[T object | []object](parent object, key string, value T) {
	if parent[key] = encode(value); len(value) == 0 {
		delete(parent, key)
	}
}

func editCodexHooks(repo *gitfs.Repository, edit func(groups []object) ([]object, bool)) (Installation, error) {
	if _, err := guardPath(repo); err != nil {
		return Installation{}, err
	}
	result := Installation{Path: filepath.Join(repo.Root(), ".codex", "hooks.json")}
	saved, err := os.ReadFile(result.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	text, err := bom.Decode(saved)
	settings, events := object{}, object{}
	err = errors.Join(err, decodeInto([]byte(text), &settings), decodeInto(settings["hooks"], &events))
	for _, event := range []string{beforeTool, afterTool} {
		var groups []object
		err = errors.Join(err, decodeInto(events[event], &groups))
		if groups, changed := edit(groups); changed {
			result.Changed = true
			setOrDelete(events, event, groups)
		}
	}
	if err != nil {
		return Installation{Path: result.Path}, &patch.Error{Code: CodeForeignHook, Path: result.Path, Message: "cannot read it, so it was left alone: " + err.Error()}
	}
	if !result.Changed {
		return result, nil
	}
	if setOrDelete(settings, "hooks", events); len(settings) == 0 {
		err := os.Remove(result.Path)
		_ = os.Remove(filepath.Dir(result.Path)) // only if it is empty
		return result, err
	}
	if err := os.MkdirAll(filepath.Dir(result.Path), 0o777); err != nil {
		return result, err
	}
	return result, replaceFile(result.Path, append(encode(settings), '\n'), 0o666)
}
