package pulumi

import (
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

// Project returns the name of the project that Pulumi would use in a directory, or "" if there is none.
func Project(directory string) string {
	for _, name := range []string{"Pulumi.json", "Pulumi.yaml", "Pulumi.yml"} {
		var project struct{ Name string }
		text, err := os.ReadFile(filepath.Join(directory, name))
		if err == nil && yaml.Unmarshal(text, &project) == nil {
			return project.Name
		}
	}
	if above := filepath.Dir(directory); above != directory {
		return Project(above)
	}
	return ""
}
