package codextest

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
)

// Step is a call that the model makes, or something that happens between two. One of Patch, Shell, Code and User is set.
type Step struct {
	// Patch goes to the tool apply_patch.
	Patch string
	// Shell is run in Workdir, which may be empty.
	Shell, Workdir string
	// Code is JavaScript that may call tools.apply_patch and tools.exec_command.
	Code string
	// User is done while the model thinks. interrupt presses Ctrl-C.
	User func(interrupt func()) error
	// Meanwhile, if set, is started as the call goes out.
	Meanwhile func(interrupt func()) error
}

// model speaks as much of the Responses API as Codex needs. It makes one call for each request.
type model struct {
	server         *httptest.Server
	id             string // starts the ids of this turn's calls
	pressInterrupt func()
	hasInterrupted atomic.Bool
	meanwhile      sync.WaitGroup

	mutex    sync.Mutex
	steps    []Step
	requests int
	input    []inputItem // of the latest request
	errs     []error
}

// inputItem is a message, or the output of a call. Its text is a string or a list of parts.
type inputItem struct {
	Role    string          `json:"role"`
	CallID  string          `json:"call_id"`
	Content json.RawMessage `json:"content"`
	Output  json.RawMessage `json:"output"`
}

// outputItem is a call, or the closing message.
type outputItem struct {
	Type      string     `json:"type"`
	Name      string     `json:"name,omitempty"`
	CallID    string     `json:"call_id,omitempty"`
	Input     string     `json:"input,omitempty"`
	Arguments string     `json:"arguments,omitempty"`
	Role      string     `json:"role,omitempty"`
	Content   []textPart `json:"content,omitempty"`
}

type textPart struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func startModel(steps []Step, pressInterrupt func()) *model {
	m := &model{id: fmt.Sprintf("call_%08x", rand.Uint32()), steps: steps, pressInterrupt: pressInterrupt}
	m.server = httptest.NewServer(http.HandlerFunc(m.respond))
	return m
}

func (m *model) stop() { m.server.Close() }

func (m *model) interrupt() {
	m.hasInterrupted.Store(true)
	m.pressInterrupt()
}

func (m *model) respond(out http.ResponseWriter, request *http.Request) {
	var body struct {
		Input []inputItem `json:"input"`
	}
	err := json.NewDecoder(request.Body).Decode(&body)
	if request.Method != http.MethodPost || err != nil {
		http.NotFound(out, request)
		return
	}
	id, item := m.next(body.Input)
	if m.hasInterrupted.Load() {
		<-request.Context().Done() // an answer could reach Codex ahead of the signal
		return
	}

	encoded, _ := json.Marshal(item) // it has only strings
	out.Header().Set("Content-Type", "text/event-stream")
	for _, event := range [][2]string{
		{"response.created", `"response": {"id": "` + id + `"}`},
		{"response.output_item.done", `"item": ` + string(encoded)},
		{"response.completed", `"response": {"id": "` + id + `"}`},
	} {
		_, _ = fmt.Fprintf(out, "event: %[1]s\ndata: {\"type\": %[1]q, %[2]s}\n\n", event[0], event[1])
	}
}

// next takes the user's steps up to the model's next one.
func (m *model) next(input []inputItem) (id string, item outputItem) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.input = input
	m.requests++
	id = fmt.Sprint(m.id, "_", m.requests)
	for len(m.steps) > 0 {
		step := m.steps[0]
		m.steps = m.steps[1:]
		if step.User != nil {
			m.errs = append(m.errs, step.User(m.interrupt))
			continue
		}
		if step.Meanwhile != nil {
			m.meanwhile.Go(func() { m.fail(step.Meanwhile(m.interrupt)) })
		}
		return id, step.call(id)
	}
	return id, outputItem{Type: "message", Role: "assistant", Content: []textPart{{Type: "output_text", Text: "Done."}}}
}

func (m *model) fail(err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.errs = append(m.errs, err)
}

func (s Step) call(id string) outputItem {
	switch {
	case s.Patch != "":
		return outputItem{Type: "custom_tool_call", Name: "apply_patch", CallID: id, Input: s.Patch}
	case s.Code != "":
		return outputItem{Type: "custom_tool_call", Name: "exec", CallID: id, Input: s.Code}
	}
	arguments, _ := json.Marshal(struct {
		Command string `json:"cmd"`
		Workdir string `json:"workdir,omitempty"`
		Wait    int    `json:"yield_time_ms"`
	}{s.Shell, s.Workdir, 30_000})
	return outputItem{Type: "function_call", Name: "exec_command", CallID: id, Arguments: string(arguments)}
}

// transcript is what the latest request has shown the model. It is an error if a step of the user's has failed, or any was not reached.
func (m *model) transcript() (transcript Transcript, err error) {
	m.meanwhile.Wait()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, item := range m.input {
		switch {
		case item.Output != nil && strings.HasPrefix(item.CallID, m.id):
			transcript.Outputs = append(transcript.Outputs, textOf(item.Output))
		case item.Role == "developer" || item.Role == "user":
			transcript.Context = append(transcript.Context, textOf(item.Content))
		}
	}
	if len(m.steps) > 0 {
		m.errs = append(m.errs, fmt.Errorf("%d steps were not reached", len(m.steps)))
	}
	return transcript, errors.Join(m.errs...)
}

func textOf(content json.RawMessage) (text string) {
	var parts []textPart
	if json.Unmarshal(content, &parts) != nil {
		_ = json.Unmarshal(content, &text) // anything else has no text
	}
	for _, part := range parts {
		text += part.Text + "\n"
	}
	return text
}
