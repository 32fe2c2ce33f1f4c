"""A FastMCP server whose tool takes Pydantic models, as Python authors write them."""

from enum import Enum
from typing import Literal, Optional

from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel, Field

server = FastMCP("orders")


class Size(str, Enum):
    small = "small"
    large = "large"


class Address(BaseModel):
    street: str
    zip: str = Field(pattern=r"^\d{5}$")


class Order(BaseModel):
    row: int
    size: Size = Size.small
    note: Optional[str] = None
    address: Address


@server.tool()
def place_order(order: Order, speed: Literal["slow", "fast"] = "slow") -> Order:
    """Returns the order as it was understood."""
    return order.model_copy(update={"note": f"{order.note} {speed}"})


server.run()
