package shell

import "slices"

// formatterFlagsWithValue are the flags of any formatter whose values could be taken for the files to format.
var formatterFlagsWithValue = []string{
	"--config", "--config-path", "--settings-path", "--ignore-path", "--manifest-path", "--stdin-filepath", "--plugin",
	"--exclude", "--extend-exclude", "--force-exclude", "--ignore-pattern", "--skip", "--style",
}

// runFormatter takes a file operand as written. In a folder, only the changes to the lines of applications will count.
func (s *scope) runFormatter(name string, args arguments) {
	rest, isFormatter := formatterCalled(name, args)
	if !isFormatter {
		return
	}
	s.script.Formats = true
	withValue := formatterFlagsWithValue
	if name == "eslint" || name == "rubocop" {
		withValue = append(slices.Clone(withValue), "-c")
	}
	s.writes(rest.operands(withValue...)...)
}

// formatterCalled reports whether the command rewrites files, and returns its arguments after any command of its own.
func formatterCalled(name string, args arguments) (rest arguments, isFormatter bool) {
	if args.has("--check", "--check-only", "--diff", "--dry-run", "--verify-no-changes") && !args.has("--write") {
		return nil, false
	}
	switch name {
	case "autopep8", "clang-format", "google-java-format", "yapf":
		return args, args.hasLetter('i') || args.has("--in-place", "--replace")
	case "gofmt", "gofumpt", "goimports", "golines", "prettier", "shfmt":
		return args, args.has("-w", "--write")
	case "eslint", "markdownlint", "oxlint", "standard", "stylelint", "swiftlint":
		return args, args.has("--fix")
	case "rubocop":
		return args, args.has("-a", "-A", "-x", "--autocorrect", "--autocorrect-all")
	case "ktlint":
		return args, args.has("-F", "--format")
	case "black", "isort", "nixfmt", "oxfmt", "pint", "rustfmt", "scalafmt", "stylua", "swiftformat":
		return args, true
	}

	// Cargo takes its toolchain first, as in "cargo +nightly fmt".
	if name == "cargo" && len(args.first()) > 1 && args.first()[0] == '+' {
		args = args.rest()
	}
	switch name + " " + args.first() {
	case "cargo fmt", "dart format", "deno fmt", "dotnet format", "dprint fmt", "go fmt", "golangci-lint fmt", "mix format",
		"php-cs-fixer fix", "ruff format", "taplo fmt", "terraform fmt", "tofu fmt", "zig fmt":
		return args.rest(), true
	case "biome check", "biome format", "biome lint", "golangci-lint run", "ruff check":
		return args.rest(), args.has("--write", "--fix", "--apply")
	}
	return nil, false
}
