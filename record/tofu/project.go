package tofu

import (
	"os"
	"path/filepath"
	"strings"
)

// Project returns the name of the project in a directory, as the name of a stack starts with it.
// It returns "" if the directory holds no configuration.
func Project(directory string) string {
	files, _ := os.ReadDir(directory) // One that cannot be read holds none.
	for _, file := range files {
		if kind := filepath.Ext(strings.TrimSuffix(file.Name(), ".json")); kind == ".tf" || kind == ".tofu" {
			return filepath.Base(directory)
		}
	}
	return ""
}
