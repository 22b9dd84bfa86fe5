//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"git-codex-patch/gitfs/gittest"
)

// moment is one event of a recording, which has one to a line.
type moment struct {
	// Files are those that Codex or the user had changed since the event before. A removed one is null.
	Files  map[string]*string `json:"files,omitempty"`
	Event  json.RawMessage    `json:"event"`
	Answer string             `json:"answer,omitempty"`
}

// tappedMoments reads what testdata/bin/tap-hook has left. files is the worktree before the first event.
func tappedMoments(ts *testscript.TestScript, tap string, files gittest.Files) (moments []moment) {
	folders, err := filepath.Glob(filepath.Join(tap, "[0-9]*"))
	ts.Check(err)
	for _, folder := range folders {
		m := moment{Files: map[string]*string{}, Event: []byte(ts.ReadFile(folder + "/event")), Answer: ts.ReadFile(folder + "/answer")}
		now := filesIn(ts, folder+"/tree")
		for name := range files {
			if _, isLeft := now[name]; !isLeft {
				m.Files[name] = nil
			}
		}
		for name, content := range now {
			if old, existed := files[name]; !existed || old != content {
				m.Files[name] = &content
			}
		}
		files = now
		moments = append(moments, m)
	}
	return moments
}

func filesIn(ts *testscript.TestScript, dir string) gittest.Files {
	files := gittest.Files{}
	ts.Check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if err == nil && name != ".git" && !entry.IsDir() {
			files[name] = ts.ReadFile(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func saveMoments(ts *testscript.TestScript, recording string, moments []moment) {
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, m := range moments {
		ts.Check(encoder.Encode(m))
	}
	ts.Check(os.WriteFile(recording, []byte(strings.ReplaceAll(lines.String(), ts.Getenv("WORK"), "$WORK")), 0o644))
}

// replay changes the files as they changed in the recorded turn, and sends the events in between.
func replay(ts *testscript.TestScript, recording string) (moments []moment) {
	for line := range strings.Lines(strings.ReplaceAll(ts.ReadFile(recording), "$WORK", ts.Getenv("WORK"))) {
		var m moment
		ts.Check(json.Unmarshal([]byte(line), &m))
		for name, content := range m.Files {
			if content == nil {
				ts.Check(os.Remove(ts.MkAbs(name)))
				continue
			}
			ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
			ts.Check(os.WriteFile(ts.MkAbs(name), []byte(*content), 0o666))
		}
		hook := exec.Command("git", "codex-patch", "hook", "codex")
		hook.Dir = ts.MkAbs(".")
		hook.Env = append(os.Environ(), "HOME="+ts.Getenv("HOME"))
		hook.Stdin = bytes.NewReader(m.Event)
		answer, err := hook.Output()
		ts.Check(err)
		if string(answer) != m.Answer {
			ts.Fatalf("to the event\n%s\nthe answer is\n%s\nand was recorded as\n%s", m.Event, answer, m.Answer)
		}
		moments = append(moments, m)
	}
	return moments
}
