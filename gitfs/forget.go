package gitfs

import (
	"context"
	"errors"
)

// Forget makes the applications stop claiming the selected edits, whose lines count as the user's from
// then on. It changes no file, and returns those edits. The selection must not be empty.
func (r *Repository) Forget(ctx context.Context, selection Selection) ([]Edit, error) {
	return nil, errors.ErrUnsupported
}
