package patch

import "slices"

type policy struct {
	overwrites bool
	opts       *Options
}

func policyOf(opts Options) policy { return policy{opts.Force || opts.Compat, &opts} }

func (r policy) edits(chunks []Chunk) bool {
	return slices.ContainsFunc(chunks, func(c Chunk) bool { return r.opts.Compat || !isPadding(&c) })
}
