locals {
  release        = "1.9.0"
  ports          = [443, 8443]
  database_class = "large"
}

moved {
  from = terraform_data.uploads
  to   = terraform_data.media
}

resource "terraform_data" "media" {
  input = { name = "shop-uploads" }
}

resource "terraform_data" "search" {
  input = { nodes = 3, subnets = module.network.subnets }
  provisioner "local-exec" {
    command = "sh step search"
  }
}
