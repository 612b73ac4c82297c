<?xml version="1.0" encoding="UTF-8"?>
<!-- spritebounds:c9f8ecdeadbbb9fe -->
<tileset version="1.8" name="slime-hop" tilewidth="16" tileheight="16" spacing="0" margin="0" tilecount="6" columns="6">
 <image source="../../samples/slime-hop.png" width="96" height="16"/>
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="6" y="6">
    <polygon points="0,0 4,0 6.6667,1.3333 8,4 8,9 -4,9 -4,4 -2.6667,1.3333"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="0" duration="100"/>
   <frame tileid="1" duration="100"/>
   <frame tileid="2" duration="100"/>
   <frame tileid="3" duration="100"/>
  </animation>
 </tile>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="5" y="8">
    <polygon points="0,0 6,0 8,1 10,3 10,7 -4,7 -4,3 -2,1"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="1" x="5.5" y="2">
    <polygon points="0,0 5,0 6.5,3 7.5,7 7.5,11 -2.5,11 -2.5,7 -1.5,3"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="5" y="2">
    <polygon points="0,0 6,0 7,1 8,3 8,9 -2,9 -2,3 -1,1"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <objectgroup draworder="index">
   <object id="1" x="3" y="3" width="10" height="10"/>
  </objectgroup>
 </tile>
 <tile id="5">
  <objectgroup draworder="index">
   <object id="1" x="7" y="7">
    <polygon points="0,0 2,0 5,1 8,4 8,8 -6,8 -6,4 -3,1"/>
   </object>
  </objectgroup>
 </tile>
</tileset>
