variable "ports" {}

resource "terraform_data" "vpc" {
  input = { cidr = "10.0.0.0/16" }
}

resource "terraform_data" "subnet" {
  for_each = toset(["a", "b", "c"])
  input    = { vpc = terraform_data.vpc.id, zone = each.key }
}

resource "terraform_data" "firewall" {
  triggers_replace = { ports = var.ports }
  input            = { vpc = terraform_data.vpc.id }
  lifecycle {
    create_before_destroy = true
  }
  provisioner "local-exec" {
    command = "sh step firewall"
  }
}

output "subnets" {
  value = [for subnet in terraform_data.subnet : subnet.id]
}

output "firewall" {
  value = terraform_data.firewall.id
}
