// Package themes gives each role on the screen a style.
//
// A theme is a TOML file that maps roles to styles such as "bold #ff6b6b" or
// "black on yellow". Its tables [dark] and [light] apply on top once the
// terminal's background is known, and [basic] on a terminal with 16 colours.
// like = "NAME" starts from a built-in theme, and otherwise the default is the start.
package themes

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// Role is what a piece of the screen is for.
type Role uint8

// The roles.
const (
	Text Role = iota
	Muted
	Border
	Accent
	Selection
	Running
	Created
	Updated
	Replaced
	Deleted
	Warning
	Error
	roleCount
)

func roleNames() []string {
	return []string{
		Text: "text", Muted: "muted", Border: "border", Accent: "accent", Selection: "selection", Running: "running",
		Created: "created", Updated: "updated", Replaced: "replaced", Deleted: "deleted",
		Warning: "warning", Error: "error",
	}
}

// Palette holds a style for each [Role].
type Palette [roleCount]Style

// Theme has a palette for each background.
type Theme struct {
	// Neutral is for a background that is not known.
	Neutral, Dark, Light Palette
	// Basic is for a terminal with 16 colours, which its user has fitted to its background.
	Basic Palette
}

// On returns the palette for a dark or a light background.
func (t *Theme) On(dark bool) *Palette {
	if dark {
		return &t.Dark
	}
	return &t.Light
}

// The names of two of the built-in themes.
const (
	Default    = "default"
	Monochrome = "monochrome"
)

const (
	extension = ".toml"
	likeKey   = "like"
)

//go:embed *.toml
var builtIn embed.FS

// Names lists the built-in themes.
func Names() []string {
	files, _ := fs.Glob(builtIn, "*"+extension) // The pattern is valid.
	for i, file := range files {
		files[i] = strings.TrimSuffix(file, extension)
	}
	return files
}

// Load returns the built-in theme with a name, or else the theme in the file at that path.
func Load(nameOrPath string) (Theme, error) {
	source, err := builtIn.ReadFile(nameOrPath + extension)
	if err != nil {
		source, err = os.ReadFile(nameOrPath)
	}
	if errors.Is(err, fs.ErrNotExist) {
		names := strings.Join(Names(), ", ")
		return Theme{}, fmt.Errorf("there is no theme %q; choose %s, or name a TOML file", nameOrPath, names)
	}
	var theme Theme
	if err == nil {
		theme, err = parse(source)
	}
	if err != nil {
		return Theme{}, fmt.Errorf("theme %s: %w", nameOrPath, err)
	}
	return theme, nil
}

type table map[string]string

// file is a theme as it is written.
type file struct{ top, dark, light, basic table }

func parse(source []byte) (theme Theme, err error) {
	f, err := decode(source)
	if err != nil {
		return theme, err
	}
	own := table{likeKey: Default}
	for _, variant := range []struct {
		palette *Palette
		of      func(file) table
	}{
		{&theme.Neutral, func(f file) table { return f.top }},
		{&theme.Basic, func(f file) table { return f.basic }},
		{&theme.Dark, func(f file) table { return f.dark }},
		{&theme.Light, func(f file) table { return f.light }},
	} {
		err = errors.Join(variant.palette.apply(own, variant.of), variant.palette.apply(f.top, variant.of))
		if err == nil {
			err = variant.palette.apply(variant.of(f), variant.of)
		}
		if err != nil {
			return theme, err
		}
	}
	return theme, nil
}

func decode(source []byte) (file, error) {
	var values map[string]toml.Primitive
	meta, err := toml.Decode(string(source), &values)
	f := file{top: table{}}
	for key, value := range values {
		switch {
		case err != nil:
		case key == "dark":
			err = meta.PrimitiveDecode(value, &f.dark)
		case key == "light":
			err = meta.PrimitiveDecode(value, &f.light)
		case key == "basic":
			err = meta.PrimitiveDecode(value, &f.basic)
		case meta.Type(key) == "Hash":
			err = fmt.Errorf("there is no table [%s]; the tables are [dark], [light] and [basic]", key)
		default:
			var style string
			err = meta.PrimitiveDecode(value, &style)
			f.top[key] = style
		}
	}
	return f, err
}

// apply sets the roles in t. variant picks the table that applies of a theme that t is like.
func (p *Palette) apply(t table, variant func(file) table) error {
	if name, ok := t[likeKey]; ok {
		source, err := builtIn.ReadFile(name + extension)
		if err != nil {
			return fmt.Errorf("there is no theme %q to be like; choose %s", name, strings.Join(Names(), ", "))
		}
		like, err := decode(source)
		if err = errors.Join(err, p.apply(like.top, variant), p.apply(variant(like), variant)); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if key == likeKey {
			continue
		}
		role := slices.Index(roleNames(), key)
		if role < 0 {
			return fmt.Errorf("there is no role %q; the roles are %s", key, strings.Join(roleNames(), ", "))
		}
		var err error
		if p[role], err = parseStyle(t[key]); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}
