package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

var errMissingObject = errors.New("the object is missing")

// ObjectReader reads objects through one git cat-file, which starts with the first
// request and lives as long as that request's context. It is safe for concurrent use.
type ObjectReader struct {
	process batch
}

// NewObjectReader returns a reader that has to be closed.
func (c Client) NewObjectReader() *ObjectReader {
	return &ObjectReader{process: batch{client: c, args: []string{"cat-file", "--batch-command"}}}
}

// Has reports whether git can find the object.
func (r *ObjectReader) Has(ctx context.Context, id string) (bool, error) {
	r.process.mutex.Lock()
	defer r.process.mutex.Unlock()
	_, err := r.askSize(ctx, "info", id)
	if errors.Is(err, errMissingObject) {
		return false, nil
	}
	return err == nil, err
}

// Read returns the content of an object of any kind.
func (r *ObjectReader) Read(ctx context.Context, id string) ([]byte, error) {
	r.process.mutex.Lock()
	defer r.process.mutex.Unlock()
	size, err := r.askSize(ctx, "contents", id)
	if err != nil {
		return nil, err
	}
	answer := make([]byte, size+len("\n"))
	_, err = io.ReadFull(r.process.answers, answer)
	return answer[:size], err
}

// askSize sends a command, whose answer starts with "ID KIND SIZE" or is "ID missing".
func (r *ObjectReader) askSize(ctx context.Context, command, id string) (int, error) {
	header, err := r.process.ask(ctx, command+" "+id+"\n")
	if err != nil {
		return 0, err
	}
	lastWord := header[strings.LastIndexByte(header, ' ')+1:]
	size, err := strconv.Atoi(lastWord)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", id, errMissingObject)
	}
	return size, nil
}

// Close ends the process.
func (r *ObjectReader) Close() { r.process.stop() }
