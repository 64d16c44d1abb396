variable "name" {}
variable "release" {}
variable "firewall" {}
variable "schema" {}

resource "terraform_data" "logs" {
  input = { name = "/shop/${var.name}", days = 30 }
}

resource "terraform_data" "task" {
  input = { image = "shop/${var.name}:${var.release}", logs = terraform_data.logs.id }
}

resource "terraform_data" "rollout" {
  triggers_replace = { release = var.release, firewall = var.firewall }
  input            = { task = terraform_data.task.id, schema = var.schema }
  provisioner "local-exec" {
    command = "sh step roll-out ${var.name} ${var.release}"
  }
}

output "rollout" {
  value = terraform_data.rollout.id
}
