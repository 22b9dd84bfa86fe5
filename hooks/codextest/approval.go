package codextest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// serverMessage is a request, a response or a notification of Codex's app server.
type serverMessage struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Error  json.RawMessage `json:"error"`
	Result struct {
		Thread struct {
			ID string `json:"id"`
		} `json:"thread"`
	} `json:"result"`
}

// RunAsking takes one turn through the app server, as an editor does, so that Codex can ask for the user's approval.
// Each time it gets decision, such as "accept" or "decline". asked counts those times. The turn cannot resume another.
func (c Codex) RunAsking(turn Turn, decision string) (transcript Transcript, asked int, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), longestTurn)
	defer cancel()
	model := startModel(turn.Steps, func() {})
	defer model.stop()
	if err := c.configure(turn, model.server.URL); err != nil {
		return Transcript{}, 0, err
	}

	cmd := c.command(ctx, "app-server")
	requests, inputErr := cmd.StdinPipe()
	replies, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, cmd.Start()); err != nil {
		return Transcript{}, 0, err
	}
	asked, err = converse(requests, json.NewDecoder(replies), turn.Prompt, decision)
	_ = requests.Close()
	_ = cmd.Wait() // the turn is over, however the server ends
	transcript, modelErr := model.transcript()
	return transcript, asked, errors.Join(err, modelErr)
}

func converse(requests io.Writer, replies *json.Decoder, prompt, decision string) (asked int, err error) {
	send := func(message string) { _, _ = io.WriteString(requests, message+"\n") } // a server that has gone fails the next read
	send(`{"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "codextest", "version": "0"}}}`)
	for {
		var message serverMessage
		if err := replies.Decode(&message); err != nil {
			return asked, err
		}
		switch id := string(message.ID); {
		case message.Error != nil:
			return asked, fmt.Errorf("request %s failed: %s", id, message.Error)
		case strings.HasSuffix(message.Method, "/requestApproval"):
			asked++
			send(`{"id": ` + id + `, "result": {"decision": ` + strconv.Quote(decision) + `}}`)
		case message.Method == "turn/completed":
			return asked, nil
		case id == "1":
			send(`{"method": "initialized"}`)
			send(`{"id": 2, "method": "thread/start", "params": {"approvalPolicy": "on-request", "config": {"bypass_hook_trust": true}}}`)
		case id == "2":
			thread := strconv.Quote(message.Result.Thread.ID)
			send(`{"id": 3, "method": "turn/start", "params": {"threadId": ` + thread + `, "input": [{"type": "text", "text": ` + strconv.Quote(prompt) + `}]}}`)
		}
	}
}
