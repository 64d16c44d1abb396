locals {
  release        = "1.8.0"
  ports          = [443]
  database_class = "small"
}

resource "terraform_data" "uploads" {
  input = { name = "shop-uploads" }
}

resource "terraform_data" "legacy_queue" {
  input = { name = "shop-jobs" }
}
