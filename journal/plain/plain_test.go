package plain_test

import (
	"fmt"
	"time"

	"stacktail/journal/plain"
)

func ExampleLine() {
	fmt.Println(plain.Line("two\nlines \x1b[31mred\u009b \u202eright-to-left 名前"))
	// Output: two\nlines \x1b[31mred\u009b \u202eright-to-left 名前
}

func ExampleUncoloured() {
	fmt.Println(plain.Uncoloured("\x1b[31merror: \x1b[1m100% of it"))
	// Output: error: 100% of it
}

func ExampleDuration() {
	fmt.Println(plain.Duration(400*time.Millisecond), plain.Duration(72*time.Second), plain.Duration(185*time.Minute))
	// Output: 0.4s 1m12s 3h05m
}
