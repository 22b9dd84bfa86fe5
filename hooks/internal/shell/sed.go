package shell

import (
	"slices"
	"strings"
)

var sedScriptFlags = []string{"-e", "--expression", "-f", "--file"}

func sedEditsInPlace(args arguments) bool { return args.hasLetter('i') || args.has("--in-place") }

// sedOperands leaves out the empty suffix that follows -i on macOS.
func sedOperands(args arguments) arguments {
	return slices.DeleteFunc(args.operands(sedScriptFlags...), func(operand string) bool { return operand == "" })
}

func sedScripts(args arguments) []string {
	if args.has(sedScriptFlags...) {
		return args.valuesOf(sedScriptFlags...)
	}
	return []string{sedOperands(args).first()}
}

func sedFiles(args arguments) arguments {
	if args.has(sedScriptFlags...) {
		return sedOperands(args)
	}
	return sedOperands(args).rest()
}

// sedScriptMayWrite looks for the commands and flags w, W and e, which write a file or run a program.
// It passes over what stands between slashes, and takes any other of those letters for one.
func sedScriptMayWrite(script string) bool {
	slashes := 0 // that are still to come before the pattern, or the replacement, ends
	for i := 0; i < len(script); i++ {
		switch char := script[i]; {
		case char == '\\':
			i++
		case slashes > 0 && char == '/':
			slashes--
		case slashes > 0:
		case char == '/' && strings.HasSuffix(script[:i], "s"):
			slashes = 2
		case char == '/':
			slashes = 1
		case char == 'w' || char == 'W' || char == 'e':
			return true
		}
	}
	return slashes > 0
}
